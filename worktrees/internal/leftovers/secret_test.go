package leftovers

import (
	"strings"
	"testing"
)

func TestSecretNames(t *testing.T) {
	for name, want := range map[string]bool{
		"creds.json": true, "config/Credentials.yml": true, ".env.production": true, "prod.env": true, "tls/server.key": true,
		".ssh/id_ed25519": true, "client_secret_12.json": true, ".aws/credentials": true, "api-key.txt": true, ".token": true,
		".env.example": false, "credentials.go": false, "secrets.md": false, "id_ed25519.pub": false, "credits.txt": false,
		"design-tokens.json": false, "secrets.schema.json": false, "environment.yml": false,
	} {
		if got := hasSecretName(name); got != want {
			t.Errorf("hasSecretName(%q) = %v", name, got)
		}
	}
}

func TestSecretText(t *testing.T) {
	token := "ghp_" + strings.Repeat("a", 36)
	header := "-----BEGIN RSA PRIVATE " + "KEY-----"
	for _, c := range []struct {
		committed, onDisk string
		want              bool
	}{
		{"", "token = " + token, true},
		{"", header + "\r\nMIIEowIBAAKCAQEA", true},
		{"", `{"private_key": "` + header + `\nMIIEowIBAAKCAQEA"}`, true},
		{"", `const header = "` + header + `"`, false},
		{"", "the task-list and its risk-assessment-for-the-next-release-of-the-year", false},
		{"sample = " + token, "sample = " + token + "\nmore", false},
	} {
		if got := gainsSecret([]byte(c.committed), []byte(c.onDisk)); got != c.want {
			t.Errorf("gainsSecret(%q, %q) = %v", c.committed, c.onDisk, got)
		}
	}
}
