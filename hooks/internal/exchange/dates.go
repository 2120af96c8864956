package exchange

import (
	"fmt"
	"strings"
	"time"
)

var unambiguousDays = []string{
	"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006",
	"Mon 2 Jan 2006", "Mon Jan 2 2006", "Monday January 2 2006", "Monday 2 January 2006",
}

// parseTime takes the spellings that can mean only one moment. One with no zone is in UTC, as Backlog.md writes them.
func parseTime(text string) (time.Time, error) {
	if strings.TrimSpace(text) == "" {
		return time.Time{}, nil
	}
	if parsed, err := time.Parse(time.RFC3339, text); err == nil {
		return parsed.UTC(), nil
	}
	typed := strings.Join(strings.Fields(strings.ToUpper(strings.ReplaceAll(text, ",", " "))), " ")
	if parsed, found := parseDay(typed, unambiguousDays...); found {
		return parsed, nil
	}
	monthFirst, isMonthFirst := parseDay(typed, "1/2/2006", "1-2-2006")
	dayFirst, isDayFirst := parseDay(typed, "2/1/2006", "2-1-2006")
	switch {
	case isMonthFirst && isDayFirst && !monthFirst.Equal(dayFirst):
		return time.Time{}, fmt.Errorf("is %q, which could be %s or %s; write it as one of those",
			text, monthFirst.Format(time.DateOnly), dayFirst.Format(time.DateOnly))
	case isMonthFirst:
		return monthFirst, nil
	case isDayFirst:
		return dayFirst, nil
	}
	return time.Time{}, fmt.Errorf("is %q, which is no date that can be read; "+
		"write it as 2026-01-31 or 2026-01-31T09:30:00Z", text)
}

func parseDay(text string, days ...string) (time.Time, bool) {
	for _, day := range days {
		for _, clock := range []string{"", " 15:04", " 15:04:05", "T15:04", "T15:04:05", " 3:04 PM", " 3:04:05 PM"} {
			for _, zone := range []string{"", "Z07:00", " Z07:00", "Z0700", " Z0700", "Z07", " UTC", " GMT"} {
				if parsed, err := time.Parse(day+clock+zone, text); err == nil {
					return parsed.UTC(), true
				}
			}
		}
	}
	return time.Time{}, false
}
