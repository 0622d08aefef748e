"""An index that gives its list a page at a time."""

import pytest

import wearer
from support.hermits import built
from support.loopback import Reply


@pytest.fixture
def find(engine, warm_page):
    def find(text, index):
        if engine == "native":
            return wearer.find(text, index=index.url)
        return warm_page.evaluate("([text, index]) => wearer.find(text, {index})", [text, index.url])

    return find


@pytest.fixture
def paged(serve, publisher):
    """It ignores `id` and `q`, as an index may."""
    card = publisher.publish(built("puppet"), skill="Counts tides.")

    def paged(total, limit=2):
        def page(seen):
            offset = int(seen.query.get("offset", 0))
            rows = [{**card, "id": f"h{n}"} for n in range(total)[offset : offset + limit]]
            return {"functions": rows, "total": total, "limit": limit, "offset": offset}

        return serve({"/api/functions": page})

    return paged


def ids(found):
    return [each["card"]["id"] for each in found["cards"]]


@pytest.mark.parametrize("text", ["", "counts tides", "{}/api/functions"])
def test_every_page_is_read(find, paged, text):
    index = paged(5)
    found = find(text.format(index.url), index)
    assert (ids(found), found["problems"]) == (["h0", "h1", "h2", "h3", "h4"], [])
    assert [seen.query.get("offset") for seen in index.requests] == [None, "2", "4"]
    assert len({seen.query.get("q") for seen in index.requests}) == 1


def test_an_id_is_sought_until_it_is_found(find, paged):
    index = paged(50)
    found = find("h3", index)
    assert (ids(found), found["exact"], len(index.requests)) == (["h3"], True, 2)
    assert "offset" not in found["cards"][0]["source"]


@pytest.mark.parametrize(("total", "problems"), [(100, 0), (101, 1)])
def test_a_list_past_the_limit_says_so(find, paged, total, problems):
    found = find("", paged(total, limit=1))
    said = ["more than the 100 cards that were read" in each["message"] for each in found["problems"]]
    assert (len(found["cards"]), said) == (100, [True] * problems)


@pytest.mark.parametrize(("fault", "said"), [("repeats", "the same page again"), ("fails", "HTTP 500")])
def test_a_page_that_cannot_be_had_is_reported_beside_the_others(find, paged, fault, said):
    index = paged(5)
    page = index.routes["/api/functions"]
    index.routes["/api/functions"] = lambda seen: (
        Reply("", 500) if fault == "fails" and "offset" in seen.query else page(index.requests[0])
    )
    found = find("", index)
    assert ids(found) == ["h0", "h1"] and said in found["problems"][0]["message"]
