package main

import (
	"context"
	"fmt"
)

//go:generate go tool jarengen -context=Settings -event=select=Track player.json

// Settings is $.context in player.json.
type Settings struct {
	Listener   string `json:"listener"`
	Subscribed bool   `json:"subscribed"`
	Brightness int    `json:"brightness"`
}

// Track is $.payload of the event "select".
type Track struct {
	Title   string `json:"title"`
	Premium bool   `json:"premium"`
}

// device runs the player's effects. Without one of these methods the program does not build.
type device struct{}

func (device) Load(_ context.Context, with PlayerWithLoad) error {
	return say("load %q for %s", with.Title, with.Listener)
}

func (device) Backlight(_ context.Context, percent int) error { return say("backlight %d%%", percent) }
func (device) Dim(context.Context) error                      { return say("backlight off") }
func (device) StartAudio(context.Context) error               { return say("audio on") }
func (device) StopAudio(context.Context) error                { return say("audio off") }

func say(format string, args ...any) error {
	_, err := fmt.Printf("  "+format+"\n", args...)
	return err
}
