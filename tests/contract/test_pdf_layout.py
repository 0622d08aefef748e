"""Small PDFs from other programs give the text that a person sees, on both hosts."""

from pathlib import Path

import pytest

from wearer import read_document

SAMPLES = Path(__file__).parents[1] / "samples"
READ = """async ([name, bytes]) => {
  const { text, warnings } = await wearer.readDocument(new File([new Uint8Array(bytes)], name));
  return { text, warnings };
}"""
RIGHT = {
    "drop_cap.pdf": "Rivers in the north of the county were sampled every week for two years, and the "
    "samples were sent to one laboratory that did not know where they came from. The results were compared "
    "with those of the south.",
    "empty_cells.pdf": """| Date | Item | Paid out | Paid in |
| 3 May | Entry A | 120.00 |  |
| 4 May | Entry B |  | 75.00 |
| 5 May | Entry C | 30.00 |  |
| 6 May | Entry D |  | 410.00 |""",
    "vertical_headers.pdf": """Harvest by district.

| District | Wheat sown | Barley sown | Oats sown |
| East | 12 | 40 | 7 |
| West | 15 | 33 | 9 |""",
    "baseline_table.pdf": """Table 1. Baseline characteristics

|  | No. (%) |  |
| Characteristic | Treated (n = 200) | Control (n = 400) |
| Diabetes | 20 (10.0) | 40 (10.0) |
| Smoking |  |  |
| Current | 30 (15.0) | 80 (20.0) |
| Past | 50 (52.0) | 100 (25.0) |
| Alcohol use at least once per week | 60 (30.0) | 120 (30.0) |
| Hypertension | 40 (20.0) | 60 (51.0) |""",
    "hebrew.pdf": "המחיר עלה מן 120 אל 450 שקלים\n\nהכלב רדף אחרי החתול",
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_sample_reads_as_it_looks(name, engine, warm_page):
    path = SAMPLES / name
    native = engine == "native"
    document = read_document(path) if native else warm_page.evaluate(READ, [name, list(path.read_bytes())])
    assert (document["text"], document["warnings"]) == (RIGHT[name], [])
