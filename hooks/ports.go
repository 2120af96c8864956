package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Ports for dev servers come from below the range that systems hand out by themselves.
const (
	firstDevPort = 7300
	lastDevPort  = 7999
	// maxPorts is how many one task can hold.
	maxPorts = 10
)

// portBook is shared by all of a user's projects.
type portBook struct {
	private.Versioned
	Holders map[int]portHolder `json:"holders"`
}

type portHolder struct {
	CommonDir string        `json:"commonDir"`
	Task      schema.TaskID `json:"task"`
}

func portBookPath() string { return filepath.Join(userStateDir(), "ports.json") }

func readPortBook() (*portBook, error) {
	book := &portBook{Holders: map[int]portHolder{}}
	_, err := private.ReadJSON(portBookPath(), book)
	return book, err
}

func editPortBook(edit func(*portBook) error) error {
	if userStateDir() == "" {
		return errors.New("there is no folder to keep ports in; set HOME or XDG_STATE_HOME")
	}
	unlock, err := private.Lock(portBookPath() + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	book, err := readPortBook()
	if err != nil {
		return err
	}
	maps.DeleteFunc(book.Holders, func(_ int, holder portHolder) bool {
		_, err := os.Stat(holder.CommonDir)
		return errors.Is(err, os.ErrNotExist)
	})
	if err := edit(book); err != nil {
		return err
	}
	book.Versioned = private.Current()
	return private.WriteJSON(portBookPath(), book)
}

func (b *portBook) heldBy(holder portHolder) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.Holders)), func(port int) bool { return b.Holders[port] != holder })
}

func (p *Project) portsOf(id schema.TaskID) ([]int, error) {
	book, err := readPortBook()
	return book.heldBy(portHolder{p.repo.CommonDir, id}), err
}

// ReservePorts returns a task's ports, after adding free ones until it has count. It holds them until it is deleted.
func (p *Project) ReservePorts(ctx context.Context, name string, count int) (ports []int, err error) {
	if count < 1 || count > maxPorts {
		return nil, fmt.Errorf("count must be from 1 to %d", maxPorts)
	}
	task, err := p.find(ctx, name)
	if err != nil {
		return nil, err
	}
	holder := portHolder{p.repo.CommonDir, task.ID}
	err = editPortBook(func(book *portBook) error {
		ports = book.heldBy(holder)
		for port := firstDevPort; len(ports) < count; port++ {
			if port > lastDevPort {
				return fmt.Errorf("ports %d to %d are all reserved or in use; delete tasks that no longer need theirs", firstDevPort, lastDevPort)
			}
			if _, held := book.Holders[port]; !held && !portInUse(port) {
				book.Holders[port] = holder
				ports = append(ports, port)
			}
		}
		return nil
	})
	return ports, err
}

func (p *Project) releasePorts(id schema.TaskID) error {
	if ports, err := p.portsOf(id); len(ports) == 0 {
		return err
	}
	return editPortBook(func(book *portBook) error {
		maps.DeleteFunc(book.Holders, func(_ int, holder portHolder) bool { return holder == portHolder{p.repo.CommonDir, id} })
		return nil
	})
}

// portInUse tries to take the port, so that it connects to nobody's server.
func portInUse(port int) bool {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	return err != nil || listener.Close() != nil
}

// Port is how a port stands.
type Port struct {
	Port  int  `json:"port"`
	InUse bool `json:"inUse"`
	// Task holds the reservation, in this project or another.
	Task schema.TaskID `json:"task,omitempty"`
}

// CheckPorts reports on the given ports, and on those of the named task.
func (p *Project) CheckPorts(ctx context.Context, name string, numbers []int) ([]Port, error) {
	book, err := readPortBook()
	if name != "" {
		task, findErr := p.find(ctx, name)
		if err = cmp.Or(err, findErr); err == nil {
			numbers = slices.Concat(numbers, book.heldBy(portHolder{p.repo.CommonDir, task.ID}))
		}
	}
	if err != nil {
		return nil, err
	}
	ports := []Port{}
	for _, number := range slices.Compact(slices.Sorted(slices.Values(numbers))) {
		if number < 1 || number > 65535 {
			return nil, fmt.Errorf("ports run from 1 to 65535, so %d is none", number)
		}
		ports = append(ports, Port{Port: number, InUse: portInUse(number), Task: book.Holders[number].Task})
	}
	return ports, nil
}
