from actions import answers
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.chat import Question

ENDPOINTS = [Endpoint("POST", "ask", answers.ask, Question)]
