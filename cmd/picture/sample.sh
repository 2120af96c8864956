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
{"version": 1, "columns": [
  {"name": "To Do", "role": "todo", "color": "#6b7280"},
  {"name": "Planning", "color": "#8b5cf6"},
  {"name": "Executing", "color": "#3b82f6", "wipLimit": 3},
  {"name": "Review", "color": "#f59e0b", "kind": "gate", "onSuccess": "Done", "onFailure": "Executing"},
  {"name": "Done", "role": "done", "color": "#10b981"}
]}
JSON
git add . && git commit -qm 'Add the board'
kangentic config set notifications.desktop false
kangentic config set agent.custom.agent '["sh", "-c", "kangentic activity done; cat", "{{prompt}}"]'
kangentic config set agent.default agent

# reports TASK ACTIVITY STATE MESSAGE
reports() {
	kangentic wait "$1" --state idle
	kangentic activity "$2" --task "$1" --message "$4"
	kangentic wait "$1" --state "$3"
}

kangentic add 'Round prices per currency' --column Done --label billing
kangentic add 'Upgrade the payment client' --column Done
kangentic add 'Fix the WebSocket race' -d 'Two clients corrupt the session map.' --priority urgent --label bug --column Executing
echo 'var mu sync.Mutex' >"$PWD.worktrees/$(ls "$PWD.worktrees")/handler.go"
git commit -q --allow-empty -m 'Move on'
kangentic add 'Mend the flaky checkout test' --label ci --column Executing
kangentic add 'Send invoices as PDF' --label billing --priority medium --column Planning
kangentic add 'Add a dark mode' --label ui --column Planning
kangentic add 'Cache product thumbnails' --label perf --column Review
kangentic add 'Rate-limit the login route' -d 'Five tries a minute.' --priority high --label security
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
		split("To Do|To Do|Done|Planning|Review", columns, "|")
		printf "{\"title\": \"%s %d\", \"column\": \"%s\"}\n", titles[$1 % 4 + 1], $1, columns[$1 % 5 + 1]
	}' | kangentic import -
fi
