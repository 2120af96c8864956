package schema

import (
	"cmp"
	"math"
	"strings"
	"time"
)

// Stage is what makes a column a part of a pipeline. The zero Stage is an ordinary column's.
type Stage struct {
	Kind ColumnKind `json:"kind,omitempty"`
	// OnSuccess and OnFailure are the exact names of columns, or empty.
	OnSuccess       string         `json:"onSuccess,omitempty"`
	OnFailure       string         `json:"onFailure,omitempty"`
	WIPLimit        int            `json:"wipLimit,omitempty"` // 0 is no limit
	TimeoutMS       int            `json:"timeoutMs,omitempty"`
	AgentDefinition DefinitionName `json:"agentDefinition,omitempty"`
}

// ColumnKind says what decides where a card goes next.
type ColumnKind string

// An agent's verdict, a script's exit status or, at a gate, a person decides.
const (
	KindAgent  ColumnKind = "agent"
	KindScript ColumnKind = "script"
	KindGate   ColumnKind = "gate"
)

// ColumnKinds lists every kind of column.
func ColumnKinds() []ColumnKind { return []ColumnKind{KindAgent, KindScript, KindGate} }

// Verdict is how a run or a gate came out.
type Verdict string

// Each verdict has a key in Stage that names the column to which it leads.
const (
	Success Verdict = "success"
	Failure Verdict = "failure"
)

const defaultRunTimeout = 30 * time.Minute

// Runs reports whether a card gets a run here, which ends in a verdict.
func (s Stage) Runs() bool { return s.Kind == KindAgent || s.Kind == KindScript }

// Timeout is how long a run may take.
func (s Stage) Timeout() time.Duration {
	return cmp.Or(time.Duration(s.TimeoutMS)*time.Millisecond, defaultRunTimeout)
}

// Edge returns the column that a verdict leads to, if any, and the key that names it.
func (s Stage) Edge(verdict Verdict) (column, key string) {
	if verdict == Success {
		return s.OnSuccess, "onSuccess"
	}
	return s.OnFailure, "onFailure"
}

// ReadVerdict finds the last line of a reply that is a verdict and nothing else, and returns
// the reply without such lines. The verdict is empty if there is none.
func ReadVerdict(reply string) (verdict Verdict, rest string) {
	var kept []string
	for line := range strings.SplitSeq(WithLF(reply), "\n") {
		switch bareWords(line) {
		case "verdict:success":
			verdict = Success
		case "verdict:failure":
			verdict = Failure
		default:
			kept = append(kept, line)
		}
	}
	return verdict, strings.TrimSpace(strings.Join(kept, "\n"))
}

// bareWords returns a line in lower case, without spaces, Markdown's emphasis or a final full stop.
func bareWords(line string) string {
	dropDecoration := func(r rune) rune {
		if strings.ContainsRune("*_` \t", r) {
			return -1
		}
		return r
	}
	line = strings.TrimRight(line, ". \t")
	return strings.ToLower(strings.Map(dropDecoration, line))
}

func (d *columnDrafts) readStage(o *layoutObject, role Role) Stage {
	stage := Stage{
		Kind:            readKind(o, role),
		OnSuccess:       d.readColumnName(o, "onSuccess"),
		OnFailure:       d.readColumnName(o, "onFailure"),
		WIPLimit:        o.limit("wipLimit"),
		TimeoutMS:       o.count("timeoutMs", math.MaxInt32, "the default"),
		AgentDefinition: DefinitionName(strings.TrimSuffix(strings.TrimSpace(o.text("agentDefinition")), ".md")),
	}
	if stage.AgentDefinition != "" && !stage.AgentDefinition.Valid() {
		o.warnOfKey("agentDefinition", SeverityWarning,
			"agentDefinition %q is not the name of a file in %s, so nothing can run here",
			stage.AgentDefinition, DefinitionsDir)
	}
	return stage
}

// readKind takes a kind that it does not know for a gate, so that a misspelt one lets no card through.
func readKind(o *layoutObject, role Role) ColumnKind {
	node := o.get("kind")
	if node == nil || string(node.JSON()) == `""` {
		return ""
	}
	kind := matchChoice(strings.TrimSpace(node.Text), ColumnKinds())
	written := OneLine(string(node.JSON()))
	runs := kind == KindAgent || kind == KindScript
	switch {
	case role == RoleDone, role == RoleTodo && runs:
		o.warn(node, "this column cannot be of kind %s; ignored", written)
		return ""
	case kind == "":
		o.warnOfKey("kind", SeverityWarning, "kind %s is not %s; read as a gate", written, alternatives(ColumnKinds()))
		return KindGate
	default:
		return kind
	}
}

// StageChange is an edit to a column's Stage.
type StageChange struct {
	Kind                 Update[ColumnKind]
	OnSuccess, OnFailure Update[string]
	WIPLimit, TimeoutMS  Update[int]
	AgentDefinition      Update[DefinitionName]
}

func (c StageChange) updates() []keyUpdate {
	return []keyUpdate{
		c.Kind.of("kind"), c.OnSuccess.of("onSuccess"), c.OnFailure.of("onFailure"),
		c.WIPLimit.of("wipLimit"), c.TimeoutMS.of("timeoutMs"), c.AgentDefinition.of("agentDefinition"),
	}
}
