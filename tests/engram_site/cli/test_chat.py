def test_an_answer_cites_its_memory(ana):
    [memory] = ana.ask("remember", "The spare projector is in cupboard B7.")["memories"]

    shown = ana.run("ask", "Where is the spare projector?")

    assert "cupboard B7. [1]" in shown and f"[1] {memory['id']}" in shown
