package layoutedit

import (
	"encoding/json"
	"fmt"

	"github.com/tailscale/hujson"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/consent"
	"kangentic/schema"
)

// Automation is a row with where it stands.
type Automation struct {
	Row    schema.Automation      `json:"-"`
	Column string                 `json:"column"`
	On     schema.AutomationGroup `json:"on"`
	// Unapproved reports that the row is skipped until a person runs `apply`.
	Unapproved bool `json:"unapproved"`
}

// MarshalJSON writes one object: the row's keys as kangentic.json has them, and then the other fields.
func (a Automation) MarshalJSON() ([]byte, error) {
	type otherFields Automation // it lacks this method
	others, err := json.Marshal(otherFields(a))
	if err != nil {
		return nil, err
	}
	row, err := a.Row.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return joinObjects(row, others)
}

// joinObjects returns one JSON object with the members of several, in order. A map would sort them.
func joinObjects(objects ...[]byte) ([]byte, error) {
	var joined hujson.Object
	for _, data := range objects {
		parsed, err := hujson.Parse(data)
		if err != nil {
			return nil, err
		}
		object, ok := parsed.Value.(*hujson.Object)
		if !ok {
			return nil, fmt.Errorf("%s is not a JSON object", data)
		}
		joined.Members = append(joined.Members, object.Members...)
	}
	return hujson.Value{Value: &joined}.Pack(), nil
}

// Automations returns the rows in force in a column, or in all of them if none is named.
func (s *Service) Automations(columnName string) ([]Automation, error) {
	columns := s.Layout.Layout.Columns
	if columnName != "" {
		column, err := consent.ColumnNamed(s.Layout.Layout, columnName)
		if err != nil {
			return nil, err
		}
		columns = []schema.Column{column}
	}
	rows := []Automation{}
	for _, column := range columns {
		for _, row := range automationsOf(column) {
			rows = append(rows, s.withApproval(column, row))
		}
	}
	return rows, nil
}

func (s *Service) withApproval(column schema.Column, a Automation) Automation {
	risk, risky := layout.RowRisk(column, a.Row)
	a.Unapproved = risky && a.Row.Enabled && !s.Layout.Allows(risk)
	return a
}
