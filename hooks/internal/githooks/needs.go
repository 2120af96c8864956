package githooks

// Consent applies layouts.
type Consent interface {
	ApplyPulled() error
	AutoApply() error
	MentionLayout()
}
