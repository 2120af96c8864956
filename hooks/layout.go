package hooks

import (
	"context"

	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Init sets up a board in the repository that holds options.Dir, and opens it.
// It reports whether it wrote a layout file, which it does not if there is one.
func Init(ctx context.Context, options Options, template schema.Template) (p *Project, created bool, err error) {
	r, err := repo.Open(options.Dir)
	if err != nil {
		return nil, false, err
	}
	home, err := layoutHome(r)
	if err != nil {
		return nil, false, err
	}
	defer home.Close()
	if created, err = layout.Init(home, template); err != nil {
		return nil, false, err
	}
	p, err = Open(ctx, options)
	return p, created, err
}

// Layout returns the layout in force, with what had to be skipped or guessed in reading it.
func (p *Project) Layout() (schema.Layout, []schema.Warning) {
	return p.layout.Layout, p.layout.Warnings
}

// Unapproved returns the parts of that layout that are skipped for want of approval.
func (p *Project) Unapproved() []layout.Risk { return p.layout.Unapproved() }

// BoardBranch returns the branch that the board lives on.
func (p *Project) BoardBranch() schema.Branch { return p.layout.Branch }

// MentionLayout tells the person about a layout file that is not in force.
func (p *Project) MentionLayout() {
	switch {
	case p.layout.Unreadable != nil:
		p.notifyf("warning: %v. The last applied layout stays in force.", p.layout.Unreadable)
	case p.layout.Pending:
		p.notifyf("%s has changed; `kangentic apply` shows how, and applies it.", p.layout.PendingFile())
	}
	for _, warning := range p.layout.Warnings {
		if warning.File == schema.LocalLayoutFile {
			p.notify("warning: " + warning.String())
		}
	}
}

// Proposal is what applying the checkout's layout would do, or did.
type Proposal struct {
	layout.Proposal
	Applied bool `json:"applied"`
}

// Apply puts the pending layout in force, and approves its risks, if confirm returns nil.
// With nothing pending and nothing to approve, confirm is not called.
func (p *Project) Apply(ctx context.Context, confirm func(Proposal) error) (Proposal, error) {
	if err := p.caller.needsPerson("apply"); err != nil {
		return Proposal{}, err
	}
	pins, err := p.unapprovedPins(ctx)
	if err != nil {
		return Proposal{}, err
	}
	proposal, err := p.layout.Propose()
	pins = append(pins, p.unapprovedDefinitions(proposal.Layout.Columns)...)
	proposal.Approves = append(proposal.Approves, pins...)
	if err != nil || !p.layout.Pending && len(proposal.Approves) == 0 {
		return Proposal{Proposal: proposal}, err
	}
	if err := confirm(Proposal{Proposal: proposal}); err != nil {
		return Proposal{Proposal: proposal}, err
	}
	if err = p.layout.Apply(layout.Approving); err == nil && len(pins) > 0 {
		err = p.layout.Approve(pins...)
	}
	p.followLayout()
	return Proposal{proposal, err == nil}, err
}

func (p *Project) followLayout() {
	if p.store != nil {
		p.store.Layout = p.layout.Layout
		p.store.Branch = p.layout.Branch
	}
}

// autoApply takes and approves the layout that the board branch holds, if the person has asked for that.
func (p *Project) autoApply() error {
	if wanted := p.config.AutoApply && (p.LayoutApplicable() || !p.layout.Pending && len(p.layout.Unapproved()) > 0); !wanted {
		return nil
	}
	held, consent, err := p.layout.OnBoardBranch()
	if held && (p.layout.Pending || consent == layout.Approving) {
		return p.applyUnasked(consent)
	}
	return err
}

// applyPulled is for after a pull. With auto-apply it takes the version of a
// branch that is not the board's, too, but approves nothing in it.
func (p *Project) applyPulled() error {
	if !p.config.AutoApply {
		return nil
	}
	if err := p.layout.PendInherited(); err != nil {
		return err
	}
	if held, err := p.layout.OnCurrentBranch(); !held {
		return err
	}
	return p.ApplyUnattended()
}

// ApplyUnattended takes a pending layout with nobody there to read it. It
// approves only what the board branch holds, so that a branch switch approves nothing.
func (p *Project) ApplyUnattended() error {
	if !p.LayoutApplicable() {
		return nil
	}
	if err := p.caller.needsPerson("apply"); err != nil {
		return err
	}
	_, consent, err := p.layout.OnBoardBranch()
	if err != nil {
		return err
	}
	return p.applyUnasked(consent)
}

func (p *Project) applyUnasked(consent layout.Consent) error {
	const listed = 5
	proposal, err := p.layout.Propose()
	if err != nil {
		return err
	}
	if err := p.layout.Apply(consent); err != nil {
		return err
	}
	p.followLayout()
	p.notifyf("Applied %s.", schema.LayoutFile)
	for _, change := range proposal.Changes[:min(len(proposal.Changes), listed)] {
		p.notify("  " + change)
	}
	if more := len(proposal.Changes) - listed; more > 0 {
		p.notifyf("  and %d more", more)
	}
	for _, risk := range proposal.Approves {
		if consent == layout.Approving {
			p.notify("  approved: " + risk.Description)
		} else {
			p.notify("  skipped until you run `kangentic apply`: " + risk.Description)
		}
	}
	return nil
}

// LayoutApplicable reports whether a readable layout is pending.
func (p *Project) LayoutApplicable() bool { return p.layout.Pending && p.layout.Unreadable == nil }

// LayoutEditable says why the layout cannot be edited now, if it cannot.
func (p *Project) LayoutEditable() error { return p.layout.Editable() }

// LayoutVersion changes when either layout file does, or whether it is pending.
func (p *Project) LayoutVersion() string { return p.layout.Version() }
