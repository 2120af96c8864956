# The sample project: `start MORE` makes it, with scripted agents at work, and `stop` ends them.
if [ "$1" = stop ]; then
	cd shop
	for task in websocket invoice 'dark mode' flaky; do kangentic pause "$task" || true; done
	exit
fi

git init -q shop
cd shop
git commit -q --allow-empty -m Start
cat >kangentic.json <<'JSON'
{"version": 1, "checks": [{"name": "tests", "command": "! grep -r BROKEN --include=*.go ."}], "columns": [
  {"name": "To Do", "role": "todo", "color": "#6b7280"},
  {"name": "Planning", "color": "#8b5cf6"},
  {"name": "Executing", "color": "#3b82f6", "wipLimit": 3},
  {"name": "Testing", "color": "#06b6d4", "autoSpawn": false, "runChecks": true},
  {"name": "Merge", "color": "#f59e0b", "autoSpawn": false, "land": true},
  {"name": "Done", "role": "done", "color": "#10b981"}
]}
JSON
git add . && git commit -qm 'Add the board'
kangentic apply --yes
kangentic config set notifications.desktop false
kangentic config set agent.custom.agent '["sh", "-c", "kangentic activity done; cat", "{{prompt}}"]'
kangentic config set agent.default agent

# reports TASK ACTIVITY STATE MESSAGE
reports() {
	kangentic wait "$1" --state idle
	kangentic activity "$2" --task "$1" --message "$4"
	kangentic wait "$1" --state "$3"
}

# finishes TITLE LABEL FILE LINES: a task whose agent has committed a file of so many lines.
finishes() {
	kangentic add "$1" --label "$2" --column Executing
	kangentic wait "$1" --state idle
	kangentic exec "$1" -- sh -c 'seq "$2" >"$1" && git add . && git commit -qm "Add $1"' sh "$3" "$4"
}

finishes 'Round prices per currency' billing prices.go 31
kangentic land prices
finishes 'Upgrade the payment client' billing payment.go 12
kangentic land payment
finishes 'Cache product thumbnails' perf cache.go 84
kangentic verify thumbnails
kangentic move thumbnails Merge
finishes 'Fix the WebSocket race' bug handler.go 42
kangentic edit websocket --priority urgent
kangentic comment websocket 'Hold the lock here too.' --at handler.go:7
kangentic add 'Mend the flaky checkout test' --label ci --column Executing
kangentic add 'Send invoices as PDF' --label billing --priority medium --column Planning
kangentic add 'Add a dark mode' --label ui --column Planning
kangentic add 'Rate-limit the login route' -d 'Five tries a minute.
- [x] Count the tries
- [ ] Answer with 429' --priority high --label security
kangentic add 'Export orders as CSV' --after invoice
kangentic add 'Translate the cart page' --label ui
kangentic backlog add 'Gift cards'
kangentic comment rate-limit 'Count by account, not by address.'
reports websocket running running 'The map is written without a lock. Adding a mutex, and a test with two clients.'
reports flaky waiting waiting 'asks for permission to use Bash'
reports invoice running running 'Reading how orders are rendered today.'
reports 'dark mode' 'done' idle 'The plan has three steps. Shall I begin with the colour tokens?'

if [ "$2" -gt 0 ]; then
	seq "$2" | awk '{
		split("修复登录页面在窄屏上的布局问题|🚀 Ship the café menu ❤️ with 👩‍💻 help|Short|Averyveryverylongwordwithoutanyspacesinitatallanywhere", titles, "|")
		split("To Do|To Do|Done|Planning|Merge", columns, "|")
		printf "{\"title\": \"%s %d\", \"column\": \"%s\"}\n", titles[$1 % 4 + 1], $1, columns[$1 % 5 + 1]
	}' | kangentic import -
fi
