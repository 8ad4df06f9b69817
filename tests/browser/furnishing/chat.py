def furnish(team):
    """Chats have no route in the API."""
    team.page.goto("/chat")
    team.page.get_by_label("Your message").fill("Where do fraud scores come from?")
    with team.page.expect_navigation():
        team.page.keyboard.press("Enter")
