package schema

import (
	"errors"
	"reflect"
	"testing"
)

func TestWhatANewerVersionWroteIsOutdated(t *testing.T) {
	_, changeErr := ReadChangeFile([]byte("format: 99\n"))
	newer := []byte(`{"version": 99, "columns": [{"name": "A"}]}`)
	_, editErr := AddColumn(newer, ColumnChange{Name: To("B")}, Place{})
	for _, err := range []error{changeErr, editErr} {
		if KindOf(err) != ErrorOutdated {
			t.Errorf("%v is of kind %s", err, KindOf(err))
		}
	}
}

func TestARefusedEditBlamesTheKeyWhateverTheColumnIsCalled(t *testing.T) {
	const name = "Step: icon work"
	team := []byte(`{"version": 1, "columns": [{"name": "` + name + `"}]}`)
	_, err := EditColumn(team, deriveColumnID(name), ColumnChange{Icon: To("map"), Color: To("teal")})
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok || refusal.Field != "color" {
		t.Errorf("got %#v, want a refusal of the color", err)
	}
}

func TestAMissingEntryCarriesTheActionThatListsThem(t *testing.T) {
	team := []byte(`{"version": 1, "columns": [{"name": "A"}]}`)
	_, err := RemoveAutomation(team, deriveColumnID("A"), "lint")
	if got := ActionsOf(err); !reflect.DeepEqual(got, []Action{OpAutomationList.Action()}) {
		t.Errorf("%v has the actions %v", err, got)
	}
}
