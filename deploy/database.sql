-- Run once, by psql as a superuser. Engram's own role must be neither a superuser nor exempt from row-level security.
\getenv password ENGRAM_DATABASE_PASSWORD
CREATE ROLE engram LOGIN PASSWORD :'password';
CREATE DATABASE engram OWNER engram;
\connect engram
CREATE EXTENSION IF NOT EXISTS vector;
