package schema

// Prompt is what a waiting agent asks a person.
type Prompt struct {
	// ID is new for each prompt, even if the agent asks the same again.
	ID   PromptID   `json:"id"`
	Kind PromptKind `json:"kind"`
	// Tool is the agent's name for the tool that it wants to use.
	Tool string `json:"tool"`
	// Subject is the file or address that a PromptTool is about, if there is one.
	Subject string `json:"subject,omitempty"`
	// Text is the whole command, plan or question, or what the tool is given.
	Text string `json:"text"`
	// Answerable is false if only the agent's own terminal can take the answer.
	Answerable bool `json:"answerable"`
}

// PromptID names one prompt of one session.
type PromptID string

// PromptKind says what a prompt asks for. Later versions may add kinds.
type PromptKind string

// An agent asks to run a shell command, to carry out a plan or to use another tool, or it asks a question.
const (
	PromptCommand  PromptKind = "command"
	PromptPlan     PromptKind = "plan"
	PromptTool     PromptKind = "tool"
	PromptQuestion PromptKind = "question"
)

// Permit is a person's answer to a prompt.
type Permit string

// PermitAllow holds for that one prompt only.
const (
	PermitAllow Permit = "allow"
	PermitDeny  Permit = "deny"
)
