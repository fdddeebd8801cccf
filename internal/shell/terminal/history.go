package terminal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A historyFile is the path of a file with one JSON record a line. It is only
// ever appended to, a record at a time, so any number of prompts can share it
// without a lock.
type historyFile string

// A historyRecord of another version is passed over, and left in the file.
type historyRecord struct {
	Version int    `json:"v"`
	Code    string `json:"code"`
}

const (
	historyVersion = 1
	historyTail    = 4 << 20 // bytes that are read from the end of the file
)

// load returns the last entries, oldest first.
func (h historyFile) load(limit int) ([]string, error) {
	f, err := os.Open(string(h))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	tail, err := io.ReadAll(io.NewSectionReader(f, max(0, info.Size()-historyTail), historyTail))
	var entries []string
	for _, line := range slices.Backward(bytes.Split(tail, []byte("\n"))) {
		var record historyRecord
		if len(entries) < limit && json.Unmarshal(line, &record) == nil && record.Version == historyVersion {
			entries = append(entries, record.Code)
		}
	}
	slices.Reverse(entries)
	return entries, err
}

func (h historyFile) add(code string) error {
	if err := os.MkdirAll(filepath.Dir(string(h)), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(string(h), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	var line bytes.Buffer
	if endsMidLine(f) {
		line.WriteByte('\n') // a full disk cut the last record short
	}
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err = encoder.Encode(historyRecord{historyVersion, code}); err == nil {
		_, err = f.Write(line.Bytes())
	}
	return errors.Join(err, f.Close())
}

func endsMidLine(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = f.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}
