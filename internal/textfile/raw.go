package textfile

import (
	"bytes"
	"os"
	"syscall"
	"unsafe"
)

// Open spares the four system calls with which os.Open finds out that a file cannot be polled.
func Open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Raw returns a file's bytes as they are, without the copy that os.ReadFile and a conversion would make.
func Raw(path string) (string, error) {
	f, err := Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(f)
	return unsafe.String(unsafe.SliceData(content.Bytes()), content.Len()), err
}
