package limit

// PlayerState is a state of the player.
type PlayerState uint8

const (
	off PlayerState = iota
	on
	playback
	stopped
	playing
	paused
	volume
	audible
	muted
	display
	bright
	dim
)

func (s PlayerState) String() string {
	return [...]string{"off", "on", "playback", "stopped", "playing", "paused", "volume", "audible", "muted", "display", "bright", "dim"}[s]
}

// PlayerEffect is an effect of the player.
type PlayerEffect uint8

const (
	wake PlayerEffect = iota
	sleep
	startAudio
	stopAudio
)

func (e PlayerEffect) String() string {
	return [...]string{"wake", "sleep", "startAudio", "stopAudio"}[e]
}

// PlayerStep is what one event did to the player.
type PlayerStep = Step[PlayerState, PlayerEffect]

const dimAfter = 5000

// Player is a snapshot of the player. While it is off, its regions are the history.
type Player struct {
	on                        bool
	playback, volume, display PlayerState
	now, dimAt                float64
}

// NewPlayer returns a player that is off.
func NewPlayer() Player { return Player{playback: stopped, volume: audible, display: bright} }

// Active returns the active leaves.
func (p Player) Active() []PlayerState {
	if !p.on {
		return []PlayerState{off}
	}
	return []PlayerState{p.playback, p.volume, p.display}
}

// Send returns the snapshot after an event.
//
//go:noinline
func (p Player) Send(event Event, now float64, out *PlayerStep) Player {
	out.reset()
	p.now = now
	if event == Power {
		p.toggle(out)
	}
	if !p.on {
		return p
	}
	switch event {
	case Play:
		switch p.playback {
		case stopped:
			p.setPlayback(2, playing, out)
		case paused:
			p.setPlayback(4, playing, out)
		}
		if p.display == dim {
			p.display, p.dimAt = out.move(10, dim, bright), now+dimAfter
		}
	case Pause:
		if p.playback == playing {
			p.setPlayback(3, paused, out)
		}
	case Stop:
		switch p.playback {
		case playing:
			p.setPlayback(5, stopped, out)
		case paused:
			p.setPlayback(6, stopped, out)
		}
	case Mute:
		if p.volume == audible {
			p.volume = out.move(7, audible, muted)
		} else {
			p.volume = out.move(8, muted, audible)
		}
	}
	return p
}

// Advance returns the snapshot at a later time.
//
//go:noinline
func (p Player) Advance(now float64, out *PlayerStep) Player {
	out.reset()
	p.now = now
	if p.on && p.display == bright && p.dimAt <= now {
		p.display = out.move(9, bright, dim)
	}
	return p
}

func (p *Player) setPlayback(transition int, to PlayerState, out *PlayerStep) {
	if p.playback == playing {
		out.Effects = append(out.Effects, stopAudio)
	} else if to == playing {
		out.Effects = append(out.Effects, startAudio)
	}
	p.playback = out.move(transition, p.playback, to)
}

func (p *Player) toggle(out *PlayerStep) {
	p.on, out.Changed = !p.on, true
	if p.on {
		out.Exited = append(out.Exited, off)
		out.Entered = append(out.Entered, on, playback, p.playback, volume, p.volume, display, p.display)
		out.Transitions = append(out.Transitions, 0)
		out.Effects = append(out.Effects, wake)
		if p.playback == playing {
			out.Effects = append(out.Effects, startAudio)
		}
		p.dimAt = p.now + dimAfter
		return
	}
	out.Exited = append(out.Exited, p.display, display, p.volume, volume, p.playback, playback, on)
	out.Entered = append(out.Entered, off)
	out.Transitions = append(out.Transitions, 1)
	if p.playback == playing {
		out.Effects = append(out.Effects, stopAudio)
	}
	out.Effects = append(out.Effects, sleep)
}
