package cards

import (
	"kangentic/adapters/session"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// servers returns the running server of each task that has one. Of several, that is the dev server, or else the first.
func (s *Service) servers() map[schema.TaskID]*view.Server {
	clone := s.Clone.Home.Clone
	servers := map[schema.TaskID]*view.Server{}
	for _, name := range local.ProcessNames(clone) {
		running, err := session.Open(clone.Process(name)).RunningProcesses()
		s.Notices.Warn(err)
		for _, record := range running {
			port := record.Process.Port
			if port != 0 && (servers[record.Task] == nil || name == local.DevProcess) {
				servers[record.Task] = &view.Server{Process: name, Port: port, URL: view.LocalURL(port)}
			}
		}
	}
	return servers
}
