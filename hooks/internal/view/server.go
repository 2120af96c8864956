package view

import "strconv"

// Server is a task's background process that is running, and has a port.
type Server struct {
	// Process is the name of that process.
	Process string `json:"process"`
	Port    int    `json:"port"`
	URL     string `json:"url"`
}

// Badge is the server for a card, such as ":7300".
func (s *Server) Badge() string { return ":" + strconv.Itoa(s.Port) }

// LocalURL is the address of a server on this machine. The name suits one that listens on either loopback address.
func LocalURL(port int) string { return "http://localhost:" + strconv.Itoa(port) }
