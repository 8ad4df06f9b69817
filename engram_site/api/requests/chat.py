from engram_site.api.fields import Strict, Text
from engram_site.api.requests.common import Placed
from engram_site.api.requests.recall import MAX_QUERY


class Question(Placed):
    question = Text(MAX_QUERY)


class ChatLine(Strict):
    message = Text(MAX_QUERY)


class Pinning(Strict):
    answer = Text(required=False)
