def test_the_api_keeps_the_security_headers_and_never_looks_at_a_session(ana):
    browser = ana.browser()

    answered = browser.get("/api/v1/whoami", headers={"Authorization": f"Bearer {ana.token}"})
    refused = browser.get("/api/v1/whoami")

    assert (answered.status_code, refused.status_code) == (200, 401)
    for response in (answered, refused):
        assert not hasattr(response.wsgi_request, "session")
        assert response["X-Content-Type-Options"] == "nosniff"
        assert response["Content-Security-Policy"] == "default-src 'none'; frame-ancestors 'none'"
