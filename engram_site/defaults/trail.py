"""Sealing and anchoring the audit trail."""
