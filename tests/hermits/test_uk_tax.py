"""uk-tax's questions and files. The samples are invented, and every reply is model-written."""

import csv
import json
import tomllib

import pytest

import hermit
import wearer
from hermit.testing import scripted
from support.hermits import ROOT

FOLDER = ROOT / "hermits/uk-tax"
AGENT = FOLDER / "agent.py"
EXAMPLE = tomllib.loads((FOLDER / "example.toml").read_text(encoding="utf-8"))
P60 = (FOLDER / "sample-p60.txt").read_text(encoding="utf-8")
DOCUMENTS = {"p60s": [FOLDER / "sample-p60.txt"], "vouchers": [FOLDER / "sample-voucher.txt"]}


def run(inputs, model=(), answers=(), bank=None):
    columns = ("Date", "Description", "Amount", "Fee", "Currency", "State")
    rows = bank and {"bank": [dict(zip(columns, row, strict=False)) for row in bank]}
    left = list(answers)
    with scripted(model, answers=lambda question: left.pop(0), rows=rows) as worn:
        worn.output = worn.run(AGENT, inputs=inputs)
    assert not left
    return worn


def p60(text=P60, name="p60.txt"):
    return {"p60s": [hermit.Document(name, text)]}


def reading(pay, tax=5164.20):
    return json.dumps({"total_pay_for_year": pay, "total_tax_deducted_for_year": tax})


def sorting(*kinds):
    return json.dumps({f"line_{line}": kind for line, kind in enumerate(kinds, 1)})


def test_sealed_figures_alone_need_no_model_and_no_question():
    figures = {"employment": "£30,000", "profit": 20_000.75, "interest": 1_500, "dividends": 2_000}
    result = wearer.wear("uk-tax", inputs=figures, brain=lambda prompt: pytest.fail(prompt))
    assert (result.status, result.proof["steps"], result.warnings) == ("done", [], [])
    # 37,700 at 20%, 730 at 40% and 1,500 at 33.75%, or better with some allowance set against the dividends.
    assert (result.data["income_tax"], result.data["class_4"]) == (8338.25, 445.8)
    assert "not tax advice" in result.stdout and "not a Scottish taxpayer" in result.stdout
    assert result.files["working.md"].decode() == result.stdout
    assert b'"Class 4, main rate",7430.00,"6",445.80' in result.files["working.csv"]


def test_sealed_documents_and_a_bank_export_give_a_proof_that_verifies():
    replies, answers = list(EXAMPLE["replies"]), list(EXAMPLE["answers"])
    result = wearer.wear(
        "uk-tax",
        inputs=DOCUMENTS,
        grants={"query": [FOLDER / "sample-bank.csv"]},
        brain=lambda prompt: replies.pop(0),
        ask=lambda question: answers.pop(0),
    )
    assert result.status == "done", result.stderr
    assert result.data["total_income"] == 38_400 + 13_029 + 820 + 1_260
    assert result.data["paid"] == 5_164.2
    assert b"2025-03-28" not in result.files["transactions.csv"]
    assert wearer.verify(result.proof)


def test_with_nothing_given_it_asks_until_it_has_amounts():
    worn = run({}, answers=["lots", "£30,000", "0", "0", "0", "4000"])
    assert (worn.data["income_tax"], worn.data["balance"]) == (3486, -514)
    assert "Overpaid: £514.00" in worn.output


@pytest.mark.parametrize(
    ("inputs", "answers", "income"),
    [
        ({"employment": 20_000}, [], 20_000),
        ({"turnover": 900}, [], 0),
        ({"turnover": 5_000}, ["1,500"], 3_500),
        ({"expenses": 1_500}, ["5000"], 3_500),
        ({"turnover": 5_000, "profit": 4_800}, [], 4_000),
        ({"expenses": 200, "profit": 4_800}, [], 4_000),
        ({"interest": 100, "over_pension_age": True}, ["11973"], 12_073),
    ],
)
def test_it_asks_only_for_what_is_missing(inputs, answers, income):
    assert run(inputs, answers=answers).data["total_income"] == income


@pytest.mark.parametrize(
    ("inputs", "answers", "why"),
    [
        ({"employment": 1, "scottish": True}, [], "Scottish income tax"),
        ({"employment": 1, "other": "capital gains"}, [], "does not cover capital gains"),
        ({"turnover": 9, "expenses": 1, "profit": 5}, [], "not the turnover less the expenses"),
        (p60(P60.replace("2026", "2025")), [], "for the year to 5 April 2025"),
        (p60(P60.replace("1257L", "S1257L")), ["Yes"], "Scottish income tax"),
        (p60(P60.replace("1257L", "1383M")), ["Yes"], "Marriage Allowance"),
        (p60(P60 + "Student Loan deductions: £890"), ["Yes"], "student loan"),
        ({"p60s": DOCUMENTS["p60s"] * 2}, [], "count twice"),
    ],
)
def test_it_stops_before_the_model_at_what_it_does_not_cover(inputs, answers, why):
    with pytest.raises(SystemExit, match=why):
        run(inputs, answers=answers)


@pytest.mark.parametrize("reply", ["Bananas.", "{}", reading(99_999, -1e99), reading(400, 164.20)])
def test_a_figure_that_is_not_in_the_document_is_never_offered(reply):
    worn = run(p60(), lambda prompt: reply, ["38400", "5164.20"])
    assert all("gave no figure that is in the document" in question for question in worn.questions)
    assert (worn.data["total_income"], worn.data["paid"]) == (38_400, 5_164.2)


def test_a_wrong_figure_from_the_document_is_shown_in_its_line():
    worn = run(p60(name="![x](a.png)"), [reading(2065.92)], ["No", "38400", "Yes"])
    assert "employee's contributions: £2,065.92" in worn.questions[0]
    assert worn.data["total_income"] == 38_400
    assert "!\\[x\\](a.png): £38,400.00 of pay before tax, typed by you" in worn.output


def test_a_typed_figure_and_a_document_are_not_added_unasked():
    worn = run({**p60(), "employment": 600}, [reading(38400)], ["Yes", "Yes", "£39,000.00, both together"])
    assert worn.data["total_income"] == 39_000


BANK = [
    ("2025-04-05", "Client 1", 999),
    ("2025-04-06", "Client 2", 9_000),
    ("2026-04-05", "Client 3", 1_000.10),
    ("2026-04-06", "Client 4", 999),
    ("2025-06-01", "=HYPERLINK(A1)", -1_500),
    ("2025-07-01", "Interest", 40),
]


@pytest.mark.parametrize("reply", ["Bananas.", sorting("interest", "sales", "sales")])
def test_a_rubbish_sorting_is_shown_and_can_be_put_right(reply):
    answers = ["No", "9 sales", "1 sales but not 2", "1 sales, 2 expenses, 3: interest", "Yes"]
    worn = run({}, lambda prompt: reply, answers, BANK)
    assert "of another year: 2" in worn.questions[0]
    assert "1. Client 2 (2 payments): £10,000.10 in → sales" in worn.questions[-1]
    assert worn.data["total_income"] == 8_500 + 40
    table = list(csv.reader(worn.files["transactions.csv"].decode().splitlines()))
    assert table[2] == ["2025-06-01", "'=HYPERLINK(A1)", "-1500.00", "expenses"]


def test_only_the_person_can_sort_a_payment_against_its_direction():
    answers = ["No", "1 sales, 2 sales", "Yes"]
    worn = run({"expenses": 0}, [sorting("expenses", "interest", "other")], answers, BANK)
    assert worn.questions[0].count("the model did not sort it") == 2
    assert worn.data["total_income"] == 10_000 - 1_500 - 1_000


def test_a_fee_is_a_payment_and_a_reverted_row_is_none():
    bank = [
        ("2025-05-01", "Client", 9_000, 1_200, "GBP", "COMPLETED"),
        (None, "Client", 500, 0, "GBP", "REVERTED"),
    ]
    worn = run({}, [sorting("sales", "expenses")], ["Yes"], bank)
    assert worn.data["total_income"] == 7_800 and "declined or failed: 1" in worn.questions[0]


def test_a_line_can_be_split():
    answers = ["No", "1 split", "No", "4 other", "Yes"]
    assert run({}, [sorting("sales", "expenses", "other")], answers, BANK).data["total_income"] == 7_500


def test_a_long_export_is_confirmed_page_by_page():
    bank = [("01/05/2025", f"Client {letter}", 100) for letter in "abcdefghijklmnopq"]
    worn = run({"expenses": 0}, [sorting(*["sales"] * 15), sorting("sales", "sales")], ["Yes", "Yes"], bank)
    assert worn.data["total_income"] == 700 and b"2025-05-01" in worn.files["transactions.csv"]


@pytest.mark.parametrize(("answer", "income"), [("Yes", 8_540), ("No", 740)])
def test_a_typed_profit_gives_way_only_if_the_person_says_so(answer, income):
    worn = run({"profit": 700}, [sorting("sales", "expenses", "interest")], ["Yes", answer], BANK)
    assert worn.data["total_income"] == income


@pytest.mark.parametrize(
    ("bank", "why"),
    [
        ([("2024-05-01", "Old", 5)], "no transaction in 2025–26"),
        ([("soon", "Vague", 5)], "Transaction 1 of bank"),
        ([("2025-05-01", "Client", 5, 0, "EUR")], "Transaction 1 of bank is in EUR"),
    ],
)
def test_an_export_that_cannot_be_used_stops_it(bank, why):
    with pytest.raises(SystemExit, match=why):
        run({}, bank=bank)


def test_sealed_it_takes_no_euros_for_pounds(tmp_path):
    (tmp_path / "bank.csv").write_text("Date,Description,Amount\n13/05/2025,Client,€900\n", encoding="utf-8")
    result = wearer.wear("uk-tax", brain=str.upper, grants={"query": tmp_path / "bank.csv"})
    assert result.status == "failed" and "amounts in €" in result.stderr


def test_sealed_it_reads_an_export_that_has_no_header(tmp_path):
    (tmp_path / "bank.csv").write_text('13/05/2025,ACME,"21,200.00"\n14/05/2025,PAINT,-200.00\n')
    grants, reply = {"query": tmp_path / "bank.csv"}, sorting("sales", "expenses")
    result = wearer.wear("uk-tax", brain=lambda prompt: reply, ask=lambda question: "Yes", grants=grants)
    assert result.status == "done", result.stderr
    assert result.data["total_income"] == 20_200  # the trading allowance is worth more than the paint
    assert b'"2025-05-14","PAINT",-200.00,"expenses"' in result.files["transactions.csv"]
