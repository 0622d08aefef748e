#!/bin/sh
# A script written from the release's user docs, for what it added to the one before.
# The test that runs it says what is in its folder.
set -eu

# exits STATUS COMMAND...: keeps the command's stdout in `out`, and its stderr in `err`.
exits() {
  wanted=$1 status=0
  shift
  "$@" >out 2>err || status=$?
  [ "$status" = "$wanted" ] || fail "$* exited with $status"
}
fail() { echo "$1" >&2; cat out err >&2; exit 1; }
has() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
prints() { [ "$(cat out)" = "$1" ] || fail "stdout is not: $1"; }
# holds FILE EXPRESSION: a Python expression about the file's JSON, `it`.
holds() { python -c "import json; it = json.load(open('$1')); assert $2"; }
# of EXPRESSION: prints a Python expression about the JSON in `out`.
of() { python -c "import json; it = json.load(open('out')); print($1)"; }
SUM='SELECT sum(price) FROM prices'

# Turn by turn. The first command's file and reading hold for every reply.
exits 0 wearer run relay one two "$SUM" --turns --data prices.csv --decimal-mark , --json
holds out "[it['status'], it['error']['code'], it['step'], it['whole']] == ['paused', 'reply_needed', 1, True]"
run=$(of "it['run']")
exits 0 wearer reply "$run" --step 1 first
has out '| two'
exits 1 wearer reply "$run" --step 1 late
exits 0 wearer run --resume "$run" --turns
has out '| two'
echo second | exits 0 wearer reply "$run" - --record turns.run.json
has out 11575
holds turns.run.json "it['steps'][0]['by'] == 'the caller, turn by turn'"

# The history
export WEARER_URL="$MODEL" WEARER_MODEL=mock WEARER_KEY=model-key
exits 0 wearer run relay x --no-keep --json
holds out "it['stdout'] == 'echo x\n' and it['run'] is None"
exits 0 wearer runs --json
holds out "[(each['id'], each['card'], each['status'], each['steps']) for each in it] == [('$run', 'relay', 'done', 3)]"
exits 0 wearer runs show "$run"
has out second
exits 0 wearer verify "$run" --memory-mb 512
exits 1 wearer verify "$run" --hash "$(printf %064d 0)"
exits 1 wearer run relay a b --infer-calls 1 --json
exits 0 wearer run --resume "$(of "it['run']")" --infer-calls 2
has out 'echo b'

# Documents, data, and Python as the model
printf 'Greet me.' >note.txt
exits 0 wearer text note.txt --json
holds out "it['text'] == 'Greet me.' and it['warnings'] == []"
exits 0 wearer run relay --task-file - <note.txt
prints 'echo Greet me.'
printf 'pay\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14\n15\n16\n17\n18\n19\n20\nabout 200\n' >stray.csv
exits 0 wearer data stray.csv --json
holds out "it['tables'][0]['rows'] == 21 and 'about 200' in ' '.join(it['warnings'])"
echo 'def brain(prompt): return "from a file"' >brain.py
exits 0 env -u WEARER_URL -u WEARER_MODEL wearer run relay x --brain-file brain.py --brain-seconds 90
prints 'from a file'

# Notes and follow-ups
exits 0 wearer run relay 'the tide is at six' --json
first=$(of "it['run']")
exits 0 wearer notes keep "$first" 'at six' --step 1 --until 2999-01-01
note=$(cat out)
exits 0 wearer notes search 'Is it at six?'
has out "$note"
exits 0 wearer notes show "$note"
has out 'Note from step 1 of run'
exits 0 wearer run relay 'When?' --note "$note" --follow "$first" --json
holds out "it['stdout'].startswith('echo Earlier question:') and 'Note from' in it['stdout']"
exits 0 wearer runs export "$(of "it['run']")" second.run.json --evidence
exits 0 wearer verify second.run.json --shell relay/relay.wasm
exits 0 wearer runs delete "$first"
exits 1 wearer run relay x --note "$note"
exits 0 wearer notes delete "$note"

# The roster
export SECRET=hush-hush
exits 0 wearer search listed --index "$INDEX"
has out listed
exits 0 wearer mount listed --index "$INDEX" --allow "$HOST" --secret "$HOST" header:X-Key SECRET \
  --data prices.csv --decimal-mark , --infer-calls 1
exits 0 wearer roster --refresh --json
holds out "[each['id'] for each in it] == ['listed']"
exits 0 wearer run listed "$HOST/header" "$SUM"
has out 'high water'
has out 11575
exits 1 wearer run listed a b
exits 0 wearer run listed a b --infer-calls 2
exits 0 wearer unmount listed
exits 1 wearer run listed a

# A batch
printf 'id,ask\n007,a\n008,b\n' >tasks.csv
exits 0 wearer batch relay tasks.csv --column ask --out results.jsonl -j 2 --json -- c
holds out "it['status'] == 'done' and it['total'] == 2"
head -n 1 results.jsonl >line
holds line "[it['id'], it['stdout'], it['batch']['row']] == ['007', 'echo a\necho c\n', 1]"
exits 1 wearer batch relay tasks.csv --column ask --out results.jsonl -- other

# Payments
exits 0 wearer run relay "$SELLER/page/a" --allow "$SELLER" --pay 0.015 --pay-account ours
prints 'The page a.'
exits 0 wearer run relay "$SELLER/page/b" --allow "$SELLER" --pay 0.015 --pay-account ours
has out 'ERROR: HTTP 402'

# A hermit in Python
exits 0 wearer new mine --python
exits 0 wearer pack hermits/mine/agent.py --out packed
exits 0 wearer inspect packed --doctrine
has out 'import hermit'

echo 'all checked'
