package scripttest

import (
	"fmt"
	"log"
	"net"
	"os"
)

// Listen is the program `listen PORT`, a dev server that holds a port on loopback until it is ended.
// With 0 it takes a free one.
func Listen() {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", os.Args[1]))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("\x1b[32mlistening\x1b[0m on http://%s/\n", listener.Addr())
	for {
		conn, err := listener.Accept()
		if err != nil {
			log.Fatal(err)
		}
		_ = conn.Close()
	}
}
