package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fieldnotes/internal/dev/labelled"
)

// runTriage times a log against 1,000 notes, at two sizes to show how the time grows.
func runTriage(binary, dir string, megabytes int) error {
	s := setting{binary, filepath.Join(dir, "1000")}
	if err := s.prepare(1000); err != nil {
		return err
	}
	log := s.path("services.log")
	defer os.Remove(log)
	fmt.Println("| Log | `triage` | Peak memory | `rg -ic` | Ratio | In processor time | Found |")
	fmt.Println("|---:|---:|---:|---:|---:|---:|---|")
	for _, size := range []int{max(1, megabytes/10), megabytes} {
		if err := writeLog(log, size); err != nil {
			return err
		}
		trial := race{ours: s.fieldnotes("triage", log), theirs: []string{"rg", "-ic", "error|fail|exception", log}, rounds: 3}
		ours, theirs, err := trial.run("", "", "")
		if err != nil {
			return err
		}
		found, _, _ := strings.Cut(ours.output, "\n")
		if strings.HasPrefix(found, "0 new") {
			return errors.New("triage found no fault, so its time means nothing")
		}
		fmt.Printf("| %d MB | %s | %d MB | %s | %.1f | %.1f | %s |\n", size, readable(ours.median()), ours.peak/1e6,
			readable(theirs.median()), ours.median().Seconds()/theirs.median().Seconds(), ours.cpu.Seconds()/theirs.cpu.Seconds(), found)
	}
	return nil
}

// writeLog mixes five formats, with ids that never repeat and 2,000 users. One line in 200 is a real program's error.
func writeLog(path string, megabytes int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	var faults []string
	for _, f := range labelled.Faults() {
		faults = append(faults, f.A.ErrorLines[0])
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	moment := time.Date(2026, 3, 3, 0, 0, 0, 0, time.UTC)
	for written := 0; written < megabytes*1e6; {
		moment = moment.Add(time.Duration(random.IntN(20)) * time.Millisecond)
		stamp, iso := moment.Format(time.Stamp), moment.Format(time.RFC3339Nano)
		user, id, n := numbered(random.IntN(2000)), fmt.Sprintf("%016x", random.Uint64()), random.IntN(1<<15)
		address := fmt.Sprintf("10.%d.%d.%d", random.IntN(256), random.IntN(256), random.IntN(256))
		var line string
		switch pick := random.IntN(200); {
		case pick == 0:
			line = fmt.Sprintf("%s web1 job[%d]: %s", stamp, n, faults[random.IntN(len(faults))])
		case pick < 40:
			line = fmt.Sprintf("%s web1 sshd[%d]: Accepted publickey for %s from %s port %d ssh2", stamp, n, user, address, 1<<15+n)
		case pick < 80:
			line = fmt.Sprintf(`%s - - [%s] "GET /shop/items/%d?page=%d HTTP/1.1" 200 %d "-" "Mozilla/5.0 (X11; Linux x86_64)"`,
				address, moment.Format("02/Jan/2006:15:04:05 -0700"), n, n%40, 3*n)
		case pick < 120:
			line = fmt.Sprintf(`{"time":"%s","level":"info","msg":"request served","user":"%s","trace":"%s","ms":%d}`, iso, user, id, n%900)
		case pick < 160:
			line = fmt.Sprintf(`time=%s level=info msg="job done" job=%s took=%dms`, iso, id, n%900)
		default:
			line = fmt.Sprintf("%s INFO [worker-%d] com.shop.store.BlockReader: read block blk_%d of size %d from /%s", iso, n%16, random.Int64(), n, address)
		}
		size, _ := out.WriteString(line + "\n") // Flush reports a failure
		written += size
	}
	return errors.Join(out.Flush(), file.Close())
}
