package arrival

import "context"

func (s *Service) landByItself(ctx context.Context, v *visit) error { return nil }
