from memories.models import Entry, Posting
from tests.recall.plans import talk


def test_erasure_leaves_nothing_in_the_index(ana):
    ana.remember("Yesterday the Kestrel job failed with JOB-4471.")
    talk(ana, "lunch", ["Mira: I flew to Oslo on 3 May 2023.", "Tom: 我喜欢机器学习"])
    with ana.tenant():
        assert Entry.objects.count() == 3 and Posting.objects.exists()
    for memory in ana.get("memories")["results"]:
        ana.delete(f"memories/{memory['id']}")
    with ana.tenant():
        assert not Entry.objects.exists() and not Posting.objects.exists()


def test_erasing_one_memory_leaves_the_postings_of_its_twin(ana):
    first = ana.remember("The kettle is in the basement.", project="shop")
    ana.remember("The kettle is in the basement.", project="home")
    with ana.tenant():
        both = Posting.objects.count()
    ana.delete(f"memories/{first['id']}")
    with ana.tenant():
        assert Posting.objects.count() == both / 2
