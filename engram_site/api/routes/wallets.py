from actions import wallets
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.common import Paged
from engram_site.api.requests.wallets import Capping, Funding, StatementFilters, WalletChoice

ENDPOINTS = [
    Endpoint("GET", "prices", wallets.get_prices),
    Endpoint("GET", "wallet", wallets.get_wallet, WalletChoice),
    Endpoint("GET", "wallet/statement", wallets.get_statement, StatementFilters),
    Endpoint("GET", "wallets", wallets.list_wallets, Paged),
    Endpoint("POST", "wallets/{id}/fund", wallets.fund_wallet, Funding),
    Endpoint("POST", "wallets/{id}/cap", wallets.cap_wallet, Capping),
    Endpoint("DELETE", "wallets/{id}/cap", wallets.uncap_wallet),
]
