package survey

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// maxSuspects bounds the merges that are tried for one branch, whose files a busy base may have changed hundreds of times.
const maxSuspects = 6

// attempt is a merge of a subject's work into a commit of the base.
type attempt struct {
	trial
	// before is that commit's tree, and landsAs the commit to record if the merge changes nothing.
	before, landsAs repo.Hash
}

// touch is a commit of the base leaving a file with some content.
type touch struct {
	commit *baseCommit
	result string
}

// tryMerges settles the remaining subjects. A commit that a merge would leave as it is holds the work, whatever else
// it holds. The merge into the base's tip also shows a conflict.
func (s search) tryMerges(ctx context.Context, subjects []*subject) error {
	touches := map[string][]touch{}
	for _, c := range s.history.commits {
		for i, path := range c.change.paths {
			touches[path] = append(touches[path], touch{commit: c, result: c.change.results[i]})
		}
	}
	attempts := make([][]*attempt, len(subjects))
	var trials []*trial
	for i, sub := range subjects {
		var err error
		attempts[i], err = s.attemptsFor(sub, touches)
		if err != nil {
			return err
		}
		for _, a := range attempts[i] {
			trials = append(trials, &a.trial)
		}
	}
	if err := tryMerges(ctx, s.git, trials); err != nil {
		return err
	}
	for i, sub := range subjects {
		judge(sub, attempts[i])
	}
	return s.measure(ctx, slices.DeleteFunc(slices.Clone(subjects), (*subject).hasLanded))
}

func (s *subject) hasLanded() bool { return s.State == schema.WorkLanded }

// attemptsFor lists the merges to try, oldest first, and the one into the base's tip last.
func (s search) attemptsFor(sub *subject, touches map[string][]touch) ([]*attempt, error) {
	if sub.Fork == s.baseTip {
		return nil, nil
	}
	suspects := s.suspects(sub, touches)
	var attempts []*attempt
	for _, c := range append(suspects, s.history.byHash[s.baseTip]) {
		into, err := WithLanded(s.git, c.hash, sub.Since)
		if err != nil {
			return nil, err
		}
		attempts = append(attempts, &attempt{trial: trial{into: into, tip: sub.Tip}, before: c.tree, landsAs: c.hash})
	}
	return attempts, nil
}

// suspects lists, oldest first, the commits that most likely hold a subject's work along with other changes.
func (s search) suspects(sub *subject, touches map[string][]touch) []*baseCommit {
	whole := s.wholes[sub]
	likeness := map[*baseCommit]int{}
	for i, path := range whole.paths {
		touched := false
		for _, t := range touches[path] {
			if !s.mayHold(t.commit, sub) {
				continue
			}
			touched = true
			likeness[t.commit]++
			if t.result == whole.results[i] {
				likeness[t.commit]++
			}
		}
		if !touched {
			return nil
		}
	}
	suspects := slices.SortedFunc(maps.Keys(likeness), func(a, b *baseCommit) int {
		return cmp.Or(cmp.Compare(likeness[b], likeness[a]), newestFirst(b, a))
	})
	suspects = suspects[:min(len(suspects), maxSuspects)]
	slices.SortFunc(suspects, func(a, b *baseCommit) int { return newestFirst(b, a) })
	return suspects
}

func judge(sub *subject, attempts []*attempt) {
	for _, a := range attempts {
		if a.clean && a.tree == a.before && !sub.isDenied() {
			sub.land(a.landsAs, schema.BySquash)
			return
		}
	}
	sub.State = schema.WorkOpen
	if len(attempts) > 0 && !attempts[len(attempts)-1].clean {
		sub.State = schema.WorkConflicted
		sub.conflicts = joinPaths(attempts[len(attempts)-1].conflicts)
	}
}

// measure fills in the size of work that has not landed.
func (s search) measure(ctx context.Context, subjects []*subject) error {
	spans := make([]span, len(subjects))
	for i, sub := range subjects {
		spans[i] = s.wholes[sub].span
	}
	sizes, err := readSizes(ctx, s.git, spans)
	if err != nil {
		return err
	}
	for i, sub := range subjects {
		sub.Size = sizes[i]
		sub.Ahead = len(sub.own)
		if err := s.countBehind(sub); err != nil {
			return err
		}
	}
	return nil
}
