package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"

	"fieldnotes/internal/text/jsonio"
)

// server is a running `mcp` or `serve`, which starts at its first search.
type server struct {
	setting
	cmd   *exec.Cmd
	in    io.Writer
	out   *bufio.Reader
	calls int
	// address is what `serve` printed.
	address *url.URL
}

func (s setting) serverRows(mcp, web *server) (rows []row) {
	const runs = 11
	add := func(task string, before func() error, search func() error) {
		r := race{task: task, against: "`rg -il`", theirs: s.ripgrep(), rounds: runs, before: before, request: search}
		rows = append(rows, row{race: r})
	}
	for _, door := range []struct {
		name   string
		search func(query, wanted string) error
	}{{"`mcp`", mcp.askTool}, {"`serve`", web.askPage}} {
		for _, query := range [][2]string{{"two words", twoWords}, {"paste", paste}} {
			search := func() error { return door.search(query[1], "-note-") }
			add("a running "+door.name+", "+query[0], nil, search)
		}
		fresh := func() error { return door.search(editMark(edits), scratchNote) }
		add("a running "+door.name+", after one edit", s.edit, fresh)
	}
	return rows
}

func (s *server) start(args ...string) (err error) {
	s.cmd = command(s.fieldnotes(args...))
	if s.in, err = s.cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := s.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	s.out = bufio.NewReader(out)
	return s.cmd.Start()
}

func (s *server) stop() error {
	if s.cmd == nil || s.cmd.Process == nil {
		return nil
	}
	err := s.cmd.Process.Kill()
	_ = s.cmd.Wait() // it reports the kill
	return err
}

func (s *server) askTool(query, wanted string) error {
	const (
		hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
			`"capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}` + "\n"
		ready  = `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"
		search = `{"jsonrpc":"2.0","id":%d,"method":"tools/call",` +
			`"params":{"name":"fieldnote_search","arguments":{"query":%s,"limit":10}}}` + "\n"
	)
	s.calls++
	request := fmt.Sprintf(search, s.calls, jsonio.Quote(query))
	if s.cmd == nil {
		if err := s.start("mcp"); err != nil {
			return err
		}
		if err := s.exchange(hello, "serverInfo"); err != nil {
			return err
		}
		request = ready + request
	}
	return s.exchange(request, wanted)
}

func (s *server) exchange(request, wanted string) error {
	if _, err := io.WriteString(s.in, request); err != nil {
		return err
	}
	reply, err := s.out.ReadString('\n')
	return errors.Join(err, holds(reply, wanted))
}

func (s *server) askPage(query, wanted string) error {
	if s.cmd == nil {
		if err := s.start("serve"); err != nil {
			return err
		}
		line, err := s.out.ReadString('\n')
		if err != nil {
			return err
		}
		if s.address, err = url.Parse(strings.TrimSpace(line)); err != nil {
			return err
		}
	}
	request, err := http.NewRequest(http.MethodGet, "http://"+s.address.Host+"/?q="+url.QueryEscape(query), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.address.Query().Get("token"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	page, err := io.ReadAll(response.Body)
	return errors.Join(err, response.Body.Close(), holds(string(page), wanted))
}

// holds keeps a refusal or a stale answer, which would be quick, from being counted.
func holds(answer, wanted string) error {
	if !strings.Contains(answer, wanted) {
		return fmt.Errorf("the answer lacks %q: %.2000s", wanted, answer)
	}
	return nil
}
