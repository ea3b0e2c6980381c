//! Reads a pickle as plain data: a call is recorded, never made.
//!
//! Objects refer to each other by index, and each opcode makes at most one. So time and memory
//! are linear in the input, however it nests or repeats itself; candle's reader recurses, copies
//! what repeats, and trusts lengths.

use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    Integer(i64),
    Text(&'a [u8]),
    /// A class or a function, without its module.
    Symbol(&'a [u8]),
    /// The callee and its arguments.
    Call(usize, usize),
    Other,
}

struct Object<'a> {
    kind: Kind<'a>,
    /// A sequence's items, or a mapping's keys and values in turn.
    items: Vec<usize>,
}

/// The objects of one pickle.
pub(super) struct Pickle<'a> {
    objects: Vec<Object<'a>>,
    root: usize,
}

impl<'a> Pickle<'a> {
    /// Takes the binary protocols, 2 to 4.
    pub(super) fn parse(input: &'a [u8]) -> Option<Self> {
        let mut machine = Machine {
            input,
            ..Machine::default()
        };
        loop {
            match machine.take(1)?[0] {
                b'.' => break,
                opcode => machine.step(opcode)?,
            }
        }
        Some(Self {
            root: machine.stack.pop()?,
            objects: machine.objects,
        })
    }

    pub(super) fn root(&self) -> Value<'_> {
        Value {
            objects: &self.objects,
            index: self.root,
        }
    }
}

/// One object of a pickle.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    objects: &'a [Object<'a>],
    index: usize,
}

impl<'a> Value<'a> {
    fn kind(self) -> Kind<'a> {
        self.objects[self.index].kind
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub(super) fn size(self) -> Option<usize> {
        match self.kind() {
            Kind::Integer(value) => value.try_into().ok(),
            _ => None,
        }
    }

    pub(super) fn text(self) -> Option<&'a [u8]> {
        match self.kind() {
            Kind::Text(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(super) fn symbol(self) -> Option<&'a [u8]> {
        match self.kind() {
            Kind::Symbol(name) => Some(name),
            _ => None,
        }
    }

    /// The name of the function, and its arguments.
    pub(super) fn call(self) -> Option<(&'a [u8], Self)> {
        match self.kind() {
            Kind::Call(callee, arguments) => Some((self.at(callee).symbol()?, self.at(arguments))),
            _ => None,
        }
    }

    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        let items = self.objects[self.index].items.iter();
        items.map(move |&index| self.at(index))
    }

    pub(super) fn item(self, place: usize) -> Option<Self> {
        self.items().nth(place)
    }

    /// The value under the first text key that is `wanted`.
    pub(super) fn find(self, wanted: impl Fn(&[u8]) -> bool) -> Option<Self> {
        let mut pairs = self.objects[self.index].items.chunks_exact(2);
        let pair = pairs.find(|pair| self.at(pair[0]).text().is_some_and(&wanted))?;
        Some(self.at(pair[1]))
    }
}

#[derive(Default)]
struct Machine<'a> {
    input: &'a [u8],
    objects: Vec<Object<'a>>,
    stack: Vec<usize>,
    /// The stack's height at each open mark.
    marks: Vec<usize>,
    memo: HashMap<usize, usize>,
}

impl<'a> Machine<'a> {
    /// The names in the comments are those of Python's `pickletools`.
    fn step(&mut self, opcode: u8) -> Option<()> {
        match opcode {
            0x80 => self.take(1).map(drop), // PROTO
            0x95 => self.take(8).map(drop), // FRAME
            b'(' => {
                self.marks.push(self.stack.len());
                Some(())
            }

            b'K' => self.unsigned(1).and_then(|n| self.integer(n as i64)),
            b'M' => self.unsigned(2).and_then(|n| self.integer(n as i64)),
            b'J' => self
                .unsigned(4)
                .and_then(|n| self.integer((n as i32).into())),
            0x8a => self.counted(1).and_then(|_| self.other()), // LONG1: too large for a size
            b'G' => self.take(8).and_then(|_| self.other()),    // BINFLOAT
            // None, the booleans, and the empty tuple, list, dict and set.
            b'N' | 0x88 | 0x89 | b')' | b']' | b'}' | 0x8f => self.other(),
            // Strings and bytes, short and long.
            0x8c | b'U' | b'C' => self.text(1),
            b'X' | b'T' | b'B' => self.text(4),

            // GLOBAL
            b'c' => {
                let (_module, name) = (self.line()?, self.line()?);
                self.push(Kind::Symbol(name), Vec::new())
            }
            // STACK_GLOBAL
            0x93 => match self.pop(2).map(|pair| self.objects[pair[1]].kind)? {
                Kind::Text(name) => self.push(Kind::Symbol(name), Vec::new()),
                _ => None,
            },
            // REDUCE and NEWOBJ
            b'R' | 0x81 => {
                let pair = self.pop(2)?;
                self.push(Kind::Call(pair[0], pair[1]), Vec::new())
            }
            b'b' => self.pop(1).map(drop), // BUILD: attributes are of no use
            b'Q' => Some(()),              // BINPERSID: the id stands for its object

            // TUPLE1 to TUPLE3
            0x85..=0x87 => {
                let items = self.pop(usize::from(opcode - 0x84))?;
                self.push(Kind::Other, items)
            }
            // TUPLE and FROZENSET
            b't' | 0x91 => {
                let items = self.pop_to_mark()?;
                self.push(Kind::Other, items)
            }
            b'a' => self.pop(1).and_then(|items| self.extend(items)), // APPEND
            b's' => self.pop(2).and_then(|items| self.extend(items)), // SETITEM
            // APPENDS, SETITEMS and ADDITEMS
            b'e' | b'u' | 0x90 => self.pop_to_mark().and_then(|items| self.extend(items)),

            b'q' => self.unsigned(1).and_then(|key| self.remember(key)),
            b'r' => self.unsigned(4).and_then(|key| self.remember(key)),
            0x94 => self.remember(self.memo.len()),
            b'h' => self.unsigned(1).and_then(|key| self.recall(key)),
            b'j' => self.unsigned(4).and_then(|key| self.recall(key)),
            _ => None,
        }
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.input.split_off(..count)
    }

    fn unsigned(&mut self, width: usize) -> Option<usize> {
        let bytes = self.take(width)?.iter().rev();
        Some(bytes.fold(0, |value, &byte| value << 8 | usize::from(byte)))
    }

    /// Bytes that follow their count.
    fn counted(&mut self, width: usize) -> Option<&'a [u8]> {
        self.unsigned(width).and_then(|count| self.take(count))
    }

    fn line(&mut self) -> Option<&'a [u8]> {
        let end = self.input.iter().position(|&byte| byte == b'\n')?;
        Some(&self.take(end + 1)?[..end])
    }

    fn push(&mut self, kind: Kind<'a>, items: Vec<usize>) -> Option<()> {
        self.stack.push(self.objects.len());
        self.objects.push(Object { kind, items });
        Some(())
    }

    fn integer(&mut self, value: i64) -> Option<()> {
        self.push(Kind::Integer(value), Vec::new())
    }

    fn text(&mut self, width: usize) -> Option<()> {
        let bytes = self.counted(width)?;
        self.push(Kind::Text(bytes), Vec::new())
    }

    fn other(&mut self) -> Option<()> {
        self.push(Kind::Other, Vec::new())
    }

    fn pop(&mut self, count: usize) -> Option<Vec<usize>> {
        let height = self.stack.len().checked_sub(count)?;
        Some(self.stack.drain(height..).collect())
    }

    fn pop_to_mark(&mut self) -> Option<Vec<usize>> {
        let height = self.marks.pop()?;
        self.pop(self.stack.len().checked_sub(height)?)
    }

    fn extend(&mut self, items: Vec<usize>) -> Option<()> {
        self.objects[*self.stack.last()?].items.extend(items);
        Some(())
    }

    fn remember(&mut self, key: usize) -> Option<()> {
        self.memo.insert(key, *self.stack.last()?);
        Some(())
    }

    fn recall(&mut self, key: usize) -> Option<()> {
        self.stack.push(*self.memo.get(&key)?);
        Some(())
    }
}
