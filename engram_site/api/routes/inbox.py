from actions import inbox, suggesting
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.accounts import Named
from engram_site.api.requests.inbox import Abridged, Accepting, Choosing, Deciding, InboxFilters, Reflecting, Suggesting

ENDPOINTS = [
    Endpoint("POST", "suggest", suggesting.suggest, Suggesting, 201),
    Endpoint("POST", "reflect", suggesting.reflect, Reflecting, 201),
    Endpoint("GET", "inbox", inbox.inbox, InboxFilters),
    Endpoint("GET", "inbox/count", inbox.count_inbox),
    Endpoint("POST", "inbox/decide", inbox.decide_many, Deciding),
    Endpoint("GET", "recaps/{id}", inbox.get_recap, Abridged),
    Endpoint("POST", "recaps/{id}/accept", inbox.accept, Accepting),
    Endpoint("POST", "recaps/{id}/reject", inbox.reject, Choosing),
    Endpoint("POST", "recaps/{id}/undo", inbox.undo, Choosing),
    Endpoint("GET", "mutes", inbox.list_mutes),
    Endpoint("POST", "mutes", inbox.mute, Named),
    Endpoint("DELETE", "mutes/{id}", inbox.unmute),
]
