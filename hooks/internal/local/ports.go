package local

import (
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Ports for dev servers come from below the range that systems hand out by themselves.
const (
	firstDevPort = 7300
	lastDevPort  = 7999
	devPorts     = lastDevPort - firstDevPort + 1
)

// Port is how a port stands.
type Port struct {
	Port  int  `json:"port"`
	InUse bool `json:"inUse"`
	// Task holds the reservation, in this project or another.
	Task schema.TaskID `json:"task,omitempty"`
}

// Ports are the reservations of one clone's tasks, in a file that all of a user's projects share.
type Ports struct{ Clone home.Clone }

type portBook struct {
	private.Versioned
	Holders map[int]portHolder `json:"holders"`
}

type portHolder struct {
	CommonDir string        `json:"commonDir"`
	Task      schema.TaskID `json:"task"`
}

func (p Ports) holder(id schema.TaskID) portHolder {
	return portHolder{CommonDir: p.Clone.GitDir, Task: id}
}

// Of returns a task's ports, in order.
func (p Ports) Of(id schema.TaskID) ([]int, error) {
	book, err := readPortBook()
	return book.heldBy(p.holder(id)), err
}

// Reserve returns a task's ports, after adding free ones until it has count.
func (p Ports) Reserve(id schema.TaskID, count int) ([]int, error) {
	return p.reserveFrom(0, id, count)
}

// ReserveScattered is Reserve, but looks first at a port that follows from the task's id. So a browser seldom brings
// one task's stored data to the next, and two users of a machine seldom reach for the same port.
func (p Ports) ReserveScattered(id schema.TaskID, count int) ([]int, error) {
	return p.reserveFrom(int(crc32.ChecksumIEEE([]byte(id))%devPorts), id, count)
}

func (p Ports) reserveFrom(offset int, id schema.TaskID, count int) ([]int, error) {
	var ports []int
	err := editPortBook(func(book *portBook) error {
		ports = book.heldBy(p.holder(id))
		for tried := 0; len(ports) < count; tried++ {
			if tried == devPorts {
				return fmt.Errorf("ports %d to %d are all reserved or in use; delete tasks that no longer need theirs",
					firstDevPort, lastDevPort)
			}
			port := firstDevPort + (offset+tried)%devPorts
			if _, held := book.Holders[port]; !held && !portInUse(port) {
				book.Holders[port] = p.holder(id)
				ports = append(ports, port)
			}
		}
		return nil
	})
	return ports, err
}

// Release gives up a task's ports.
func (p Ports) Release(id schema.TaskID) error {
	if ports, err := p.Of(id); len(ports) == 0 {
		return err
	}
	return editPortBook(func(book *portBook) error {
		maps.DeleteFunc(book.Holders, func(_ int, holder portHolder) bool { return holder == p.holder(id) })
		return nil
	})
}

// Check reports on each port once, in order.
func (p Ports) Check(numbers []int) ([]Port, error) {
	book, err := readPortBook()
	if err != nil {
		return nil, err
	}
	sorted := slices.Sorted(slices.Values(numbers))
	ports := []Port{}
	for _, number := range slices.Compact(sorted) {
		if number < 1 || number > 65535 {
			return nil, fmt.Errorf("ports run from 1 to 65535, so %d is none", number)
		}
		ports = append(ports, Port{Port: number, InUse: portInUse(number), Task: book.Holders[number].Task})
	}
	return ports, nil
}

func readPortBook() (*portBook, error) {
	book := &portBook{Holders: map[int]portHolder{}}
	_, err := private.ReadJSON(home.CurrentUser().Ports(), book)
	return book, err
}

func editPortBook(edit func(*portBook) error) error {
	user := home.CurrentUser()
	if user == "" {
		return errors.New("there is no folder to keep ports in; set HOME or XDG_STATE_HOME")
	}
	unlock, err := private.Lock(user.Ports() + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	book, err := readPortBook()
	if err != nil {
		return err
	}
	// A clone that was deleted cannot give its ports back.
	maps.DeleteFunc(book.Holders, func(_ int, holder portHolder) bool {
		_, err := os.Stat(holder.CommonDir)
		return errors.Is(err, os.ErrNotExist)
	})
	if err := edit(book); err != nil {
		return err
	}
	book.Versioned = private.Current()
	return private.WriteJSON(user.Ports(), book)
}

func (b *portBook) heldBy(holder portHolder) []int {
	all := slices.Sorted(maps.Keys(b.Holders))
	return slices.DeleteFunc(all, func(port int) bool { return b.Holders[port] != holder })
}

// portInUse tries to take the port, so that it connects to nobody's server.
func portInUse(port int) bool {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return true
	}
	return listener.Close() != nil
}
