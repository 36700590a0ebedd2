//! A loopback stand-in for Discord, and the terminal table on top of it.
