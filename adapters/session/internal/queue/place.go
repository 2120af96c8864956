package queue

import (
	"fmt"
	"os"
	"sync"

	"github.com/gofrs/flock"
)

// A Place is one session's ticket. With no limits it is nil, which is always admitted.
type Place struct {
	folder  folder
	changed chan struct{}

	mu       sync.Mutex
	ticket   ticket
	lock     *flock.Flock // nil once the place is given up
	watching map[string]bool
}

// Join takes a place for owner, or takes over the one reserved for predecessor.
// The reason why it must wait is empty if it need not.
func Join(limits Limits, owner, predecessor string) (p *Place, reason string, err error) {
	if limits.Dir == "" {
		return nil, "", nil
	}
	p = &Place{folder: folderOf(limits), changed: make(chan struct{}, 1), watching: map[string]bool{}}
	err = p.folder.withLine(func(l line) error {
		own, whyWaiting, err := l.newTicket(limits, owner, predecessor)
		if err != nil {
			return err
		}
		if err := p.replace(own); err != nil {
			return err
		}
		if reservation, found := l.find(predecessor); found {
			_ = os.Remove(reservation.path) // if it stays, it lapses with its holder
		}
		reason = whyWaiting
		return nil
	})
	if err != nil {
		return nil, "", err
	}
	return p, reason, nil
}

// Reserve keeps owner's place for its successor, until that joins or Leave is called. It is nil if owner has none.
func Reserve(dir, owner string) (*Place, error) {
	if dir == "" {
		return nil, nil
	}
	var p *Place
	f := folderOf(Limits{Dir: dir})
	err := f.withLine(func(l line) error {
		kept, found := l.find(owner)
		if !found {
			return nil
		}
		kept.Reserved = true
		kept.Offer = Offer{}
		if kept.Stage == launching {
			kept.Stage = running
		}
		p = &Place{folder: f}
		return p.replace(kept)
	})
	return p, err
}

// replace needs the folder's lock.
func (p *Place) replace(t ticket) error {
	lock, err := p.folder.issue(t)
	if err != nil {
		return fmt.Errorf("join the session queue: %w", err)
	}
	discard(p.lock)
	p.ticket = t
	p.lock = lock
	return nil
}

// update lets change edit the ticket, given everybody else's.
func (p *Place) update(change func(own *ticket, others line)) error {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lock == nil {
		return nil
	}
	return p.folder.withLine(func(l line) error {
		own := p.ticket
		change(&own, l.without(own.Owner))
		// Even an unchanged ticket is replaced, to wake those behind it that expected it to go in.
		return p.replace(own)
	})
}

// Advance admits a waiting place if its turn has come; Launched must follow.
// Otherwise it says why not, and Changed says when to try again.
func (p *Place) Advance() (reason string, err error) {
	err = p.update(func(own *ticket, others line) {
		var causes line
		reason, causes = others.obstacle(*own)
		if reason == "" {
			own.Stage = launching
		}
		for _, cause := range causes {
			if !p.watching[cause.path] {
				p.watching[cause.path] = true
				go p.watch(cause)
			}
		}
	})
	return reason, err
}

// watch wakes the place when another ticket changes or is given up.
func (p *Place) watch(other ticket) {
	lock := other.observer()
	_ = lock.RLock()
	_ = lock.Close() // the next Advance meets the same error, if it lasts
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.watching, other.path)
	p.wake()
}

func (p *Place) wake() {
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

// Changed receives when Advance may give another answer.
func (p *Place) Changed() <-chan struct{} { return p.changed }

// Launched lets the next in line go.
func (p *Place) Launched() error {
	return p.update(func(own *ticket, _ line) { own.Stage = running })
}

// EnterColumn counts the place in another column, unless it is admitted and that column is full.
func (p *Place) EnterColumn(limits Limits) (entered bool, err error) {
	entered = true
	err = p.update(func(own *ticket, others line) {
		entered = own.Stage == waiting || own.Limits.Column == limits.Column || !others.admitted().columnFull(limits)
		if entered {
			own.Limits = limits
			p.wake()
		}
	})
	if err != nil {
		return false, err
	}
	return entered, nil
}

// Leave gives the place up.
func (p *Place) Leave() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	discard(p.lock)
	p.lock = nil
}
