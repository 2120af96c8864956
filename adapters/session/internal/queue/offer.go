package queue

import (
	"slices"
	"time"
)

// An Offer is an idle session's word that it would give its place to one that waits.
type Offer struct {
	Owner string
	// Socket is where its supervisor listens.
	Socket string
	Since  time.Time
}

func (t ticket) isOnOffer() bool { return t.Offer.Socket != "" }

// Offer puts the place on offer, which wakes those who wait for it. An empty socket takes the offer back.
func (p *Place) Offer(socket string) error {
	return p.update(func(own *ticket, _ line) {
		own.Offer = Offer{}
		if socket != "" {
			own.Offer = Offer{Owner: own.Owner, Socket: socket, Since: time.Now()}
		}
	})
}

// UsefulOffer returns the offer that a waiting place should take up, if its limits allow that.
func (p *Place) UsefulOffer() (offer Offer, found bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.ticket.Limits.DisplaceIdle {
		return Offer{}, false, nil
	}
	err = p.folder.withLine(func(l line) error {
		offer, found = l.without(p.ticket.Owner).usefulOffer(p.ticket)
		return nil
	})
	return offer, found, err
}

// usefulOffer picks the session that has been idle longest, of those in the way. Only the first in line finds one,
// so no more sessions stop than are waited for.
func (l line) usefulOffer(own ticket) (Offer, bool) {
	now, _ := l.obstacle(own)
	afterAll, _ := slices.DeleteFunc(slices.Clone(l), ticket.isOnOffer).obstacle(own)
	if now == "" || afterAll != "" {
		return Offer{}, false
	}
	offers := slices.DeleteFunc(l.inTheWayOf(own), func(t ticket) bool { return !t.isOnOffer() })
	if len(offers) == 0 {
		return Offer{}, false
	}
	return slices.MinFunc(offers, func(a, b ticket) int { return a.Offer.Since.Compare(b.Offer.Since) }).Offer, true
}
