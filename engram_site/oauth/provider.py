"""Engram's clients and connections, in the shape that the MCP SDK's OAuth handlers ask for."""

import re
from urllib.parse import urlencode

from django.urls import reverse
from mcp.server.auth import provider as sdk
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import AnyUrl

from accounts import connections
from engram_site.mcp.threads import on_thread
from engram_site.oauth import clients
from engram_site.oauth.addresses import names_us
from engram_site.oauth.consent import SCOPES, Asking

MAX_STATE = 2000
_S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


class Provider(sdk.OAuthAuthorizationServerProvider[sdk.AuthorizationCode, sdk.RefreshToken, sdk.AccessToken]):
    def __init__(self, issuer: str) -> None:
        self.issuer = issuer

    async def get_client(self, client_id: str) -> OAuthClientInformationFull | None:
        return clients.find_client(client_id)

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        clients.register(client_info)

    async def authorize(self, client: OAuthClientInformationFull, params: sdk.AuthorizationParams) -> str:
        if params.resource and not names_us(params.resource, self.issuer):
            raise sdk.AuthorizeError("invalid_target", f"The only resource here is {self.issuer}/mcp")
        if not _S256_CHALLENGE.fullmatch(params.code_challenge):
            raise sdk.AuthorizeError("invalid_request", "code_challenge is not an S256 challenge")
        if len(params.state or "") > MAX_STATE:
            raise sdk.AuthorizeError("invalid_request", f"state has over {MAX_STATE} characters")
        terms = connections.CodeTerms(
            client.client_id, params.code_challenge, str(params.redirect_uri), params.redirect_uri_provided_explicitly
        )
        asking = Asking(terms, client.client_name or "", params.scopes or SCOPES, params.state)
        return f"{self.issuer}{reverse('consent')}?{urlencode({'request': asking.signed()})}"

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> sdk.AuthorizationCode | None:
        found = await on_thread(connections.allowance_of_code, authorization_code)
        if found is None:
            return None
        return sdk.AuthorizationCode(
            code=authorization_code,
            client_id=found.terms.client_id,
            scopes=found.abilities,
            expires_at=found.expires_at.timestamp(),
            code_challenge=found.terms.code_challenge,
            redirect_uri=AnyUrl(found.terms.redirect_uri),
            redirect_uri_provided_explicitly=found.terms.names_redirect,
        )

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: sdk.AuthorizationCode
    ) -> OAuthToken:
        return _issued(await on_thread(connections.redeem, authorization_code.code))

    async def load_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: str
    ) -> sdk.RefreshToken | None:
        found = await on_thread(connections.allowance_of_refresh, refresh_token)
        if found is None:
            return None
        return sdk.RefreshToken(token=refresh_token, client_id=found.terms.client_id, scopes=found.abilities)

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: sdk.RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        return _issued(await on_thread(connections.refresh, refresh_token.token, scopes))

    async def load_access_token(self, token: str) -> sdk.AccessToken | None:
        """For revocation. Requests to /mcp are authenticated as any token's are."""
        found = await on_thread(connections.allowance_of_access, token)
        if found is None:
            return None
        return sdk.AccessToken(token=token, client_id=found.terms.client_id, scopes=found.abilities)

    async def revoke_token(self, token: sdk.AccessToken | sdk.RefreshToken) -> None:
        await on_thread(connections.revoke, token.token)


def _issued(secrets: connections.Secrets | None) -> OAuthToken:
    if secrets is None:
        raise sdk.TokenError("invalid_grant", "This was used before, or its connection has ended. Connect again.")
    return OAuthToken(
        access_token=secrets.access,
        refresh_token=secrets.refresh,
        expires_in=int(secrets.lifetime.total_seconds()),
        scope=" ".join(secrets.abilities),
    )
