package scripttest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Tool is the program `tool [NAME [JSON...]]`. It starts `kangentic mcp` and calls a tool once for each JSON, or with
// no NAME lists them. A result goes to standard output, and the rest to standard error. $CLIENT names the client.
// With $SERVER set, it calls the `kangentic serve` there instead.
func Tool() {
	if err := callTools(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func callTools(ctx context.Context, args []string) (err error) {
	server := exec.Command("kangentic", "mcp")
	server.Stderr = os.Stderr
	client := sdk.NewClient(&sdk.Implementation{Name: os.Getenv("CLIENT")}, nil)
	var transport sdk.Transport = &sdk.CommandTransport{Command: server}
	if url := os.Getenv("SERVER"); url != "" {
		transport = &sdk.StreamableClientTransport{
			Endpoint:   url + "/mcp",
			HTTPClient: &http.Client{Transport: withHeaders{}},
		}
	}
	conn, err := client.Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	if len(args) == 0 {
		list, err := conn.ListTools(ctx, nil)
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(list)
	}
	if len(args) == 1 {
		args = append(args, "{}")
	}
	// A failed call does not stop the later ones.
	for _, arguments := range args[1:] {
		err = errors.Join(err, callTool(ctx, conn, args[0], arguments))
	}
	return err
}

// readArguments reads a call's arguments from a file if they are @FILE.
func readArguments(arguments string) ([]byte, error) {
	if path, isFile := strings.CutPrefix(arguments, "@"); isFile {
		return os.ReadFile(path)
	}
	return []byte(arguments), nil
}

func callTool(ctx context.Context, conn *sdk.ClientSession, name, arguments string) error {
	data, err := readArguments(arguments)
	if err != nil {
		return err
	}
	result, err := conn.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(data)})
	if err != nil {
		return err
	}
	for i, content := range result.Content {
		text := content.(*sdk.TextContent).Text
		switch {
		case result.IsError:
			return errors.New("tool error: " + text)
		case i == 0:
			fmt.Println(text)
		default:
			fmt.Fprintln(os.Stderr, text)
		}
	}
	return nil
}
