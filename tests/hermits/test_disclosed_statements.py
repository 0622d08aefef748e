"""How disclosures finds a statement, and reads it. Every text is invented, in a real publisher's markup."""

import pytest
from interests import jats
from interests.comparing import compare
from interests.records import Paper, Tie
from interests.statements import declared

SAID = "II advises Acme."
P = f"<p>{SAID}</p>"
REVIEW = "<sub-article><back><fn fn-type='conflict'><p>A reviewer's.</p></fn></back></sub-article>"
ESSAY = "<body><sec><title>Conflicts of interest in medicine</title><p>They abound.</p></sec></body>"
MARKUP = {
    f"<front><author-notes><fn fn-type='COI-statement'>{P}</fn></author-notes></front>{ESSAY}": SAID,
    f"<back><notes notes-type='conflict-interest'>{P}</notes></back>": SAID,
    f"<body><sec><title>5. Declaration of Competing Interest</title>{P}</sec></body>": SAID,
    f"<back><fn><p><bold>Competing interests</bold></p>{P}</fn><fn><p>Other.</p></fn></back>": SAID,
    f"<body><p>Conflict&nbsp;of interest: {SAID}</p><p>Other.</p></body>": SAID,
    f"<back><sec><title>Disclosures</title>{P}</sec></back>": SAID,
    f"<back><ack><p><bold>Funding:</bold> Other. <bold>Competing interests:</bold> {SAID} "
    "<bold>Data:</bold> Other.</p></ack></back>": SAID,
    "<back><ack><p>Other.</p><p>Nothing to disclose.</p></ack></back>": "Nothing to disclose.",
    "<body><p>Other. The authors declare no competing interests. Other.</p><p/><p/></body>": (
        "The authors declare no competing interests."
    ),
    "<front><contrib contrib-type='author'><name><surname>Invented</surname></name><xref rid='c1'/></contrib>"
    "<contrib contrib-type='author'/></front><back><fn-group content-type='competing-interest'>"
    "<fn id='c1'><p>Advises Acme.</p></fn></fn-group></back>": "[Invented] Advises Acme.",
}


@pytest.mark.parametrize(("markup", "ending"), MARKUP.items(), ids=range(len(MARKUP)))
def test_a_statement_is_found_and_nothing_else(markup, ending):
    statement = jats.read(
        f'<!DOCTYPE article PUBLIC"-//NLM" "a.dtd"><article>{markup}{REVIEW}</article>'
    ).statement
    assert statement.endswith(ending) and "Other" not in statement


def test_a_reviewers_statement_and_a_reference_are_not_the_papers():
    cited = "<back><ref-list><ref><p>Authors declare conflicts of interest.</p></ref></ref-list></back>"
    assert jats.read(f"<article><body><p>Text.</p></body>{cited}{REVIEW}</article>").statement == ""


def paper(statement):
    return Paper("A paper", 2024, "", "url", "Imogen J. Invénted", ["Anna L. Nobody", "Ian Idle"], statement)


def companies(statement, picked=()):
    ties, _ = declared(paper(statement), lambda text: list(picked))
    return [tie.organisation + "?" * tie.lead for tie in ties if tie.commercial]


@pytest.mark.parametrize(
    ("statement", "wanted"),
    [
        (
            "IJI has had fees from Acme, Bolt & Nut and Cog. ALN is employed by Dud.",
            ["Acme", "Bolt & Nut", "Cog"],
        ),
        ("Dr. Invented consults for Acme. She holds shares in Cog.", ["Acme", "Cog"]),
        ("I.J.I.: lecture fees: Acme; travel support from Cog; A.L.N.: fees from Dud.", ["Acme", "Cog"]),
        ("II has had fees from Acme.", ["Acme?"]),  # or Ian Idle has
        ("Imogen Invented and Anna L. Nobody are employees of Acme.", ["Acme?"]),
        ("All authors are employees of Acme.", ["Acme?"]),
        ("IJI has had fees from Acme. XYZ has had fees from Dud.", ["Acme"]),
        ("IJI has had no fees from Dud, but holds shares in Acme.", ["Acme"]),
        ("IJI has grants from the NIH and the Wellcome Trust, for work in Peru.", []),
        ("[Imogen J. Invénted] Is an employee of Acme.", ["Acme"]),
        ("The authors declare no competing interests.", []),
    ],
)
def test_only_the_persons_own_companies_are_taken(statement, wanted):
    assert companies(statement) == wanted


def test_the_model_adds_only_what_stands_in_the_persons_part():
    statement = "IJI is on the board of Acme, and has had fees from bioCog. ALN owns shares in Dud."
    assert companies(statement) == []
    assert companies(statement, ["Acme", "bioCog", "Dud", "Absent", "fees", "", "IJI"]) == ["Acme", "bioCog"]


@pytest.mark.parametrize(
    ("organisation", "named"),
    [
        ("ACME PHARMACEUTICALS, INC.", "in the statement"),
        ("Big Cog Works", "perhaps in the statement"),
        ("Eli Sprocket and Company", "perhaps in the statement"),
        ("NutBolt UK Ltd", "perhaps in the statement"),
        ("Widget (United States)", "elsewhere in the paper"),
        ("Acmeology", "nowhere"),
    ],
)
def test_a_name_in_another_form_is_not_called_absent(organisation, named):
    tie = Tie(organisation, "payment", 2024, 2024, "", "", "")
    [found] = compare(paper("Fees from Acme, BCW, Sprocket and Nut Bolt."), "Funded by Widget.", [tie])
    assert found.named == named
