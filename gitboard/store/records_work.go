package store

import (
	"strconv"

	"kangentic/gitboard"
	"kangentic/schema"
)

// packWork takes one byte for the many cards that have no record.
func packWork(p *schema.Packer, work *gitboard.WorkRecord) {
	if *work == (gitboard.WorkRecord{}) {
		p.Int(0)
		return
	}
	p.Int(1)
	packWitness(p, work.Seen.Witness)
	p.Text(string(work.Seen.Tip))
	p.Text(string(work.Seen.Fork))
	p.Text(string(work.Seen.Patch))
	packWitness(p, work.Landing.Witness)
	p.Text(string(work.Landing.Base))
	p.Text(string(work.Landing.Commit))
	p.Text(string(work.Landing.Tip))
	p.Text(string(work.Landing.How))
	p.Text(strconv.FormatBool(work.Landing.Denied))
	p.Text(string(work.Inherited.Tip))
	p.Text(string(work.Inherited.Commit))
}

// unpackWork fills in a record that is empty.
func unpackWork(u *schema.Unpacker, work *gitboard.WorkRecord) {
	if unpackLength(u) == 0 {
		return
	}
	work.Seen.Witness = unpackWitness(u)
	work.Seen.Tip = schema.CommitID(u.Text())
	work.Seen.Fork = schema.CommitID(u.Text())
	work.Seen.Patch = schema.PatchID(u.Text())
	work.Landing.Witness = unpackWitness(u)
	work.Landing.Base = schema.Branch(u.Text())
	work.Landing.Commit = schema.CommitID(u.Text())
	work.Landing.Tip = schema.CommitID(u.Text())
	work.Landing.How = schema.LandedBy(u.Text())
	work.Landing.Denied = u.Text() == "true"
	work.Inherited.Tip = schema.CommitID(u.Text())
	work.Inherited.Commit = schema.CommitID(u.Text())
}

func packWitness(p *schema.Packer, witness gitboard.Witness) {
	p.Text(string(witness.By))
	p.Text(string(witness.Clone))
	p.Time(witness.At)
}

func unpackWitness(u *schema.Unpacker) gitboard.Witness {
	var witness gitboard.Witness
	witness.By = schema.Person(u.Text())
	witness.Clone = schema.CloneID(u.Text())
	witness.At = u.Time()
	return witness
}
