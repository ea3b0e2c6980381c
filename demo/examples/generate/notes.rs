//! Small text files.

pub(crate) const RECIPE: &str = "\
# Red lentil soup

Serves four, and freezes well.

- 250 g red lentils
- 1 onion, 2 carrots, 3 cloves of garlic
- 2 tsp cumin
- 1 litre of stock
- half a lemon

Soften the vegetables, add the cumin, then the lentils and stock. Simmer for 20 minutes and blend.
Lemon goes in last. Next time: try smoked paprika.
";

pub(crate) const MEETING: &str = "\
# Garden club meeting notes

Date: 2026-02-19

- The shed roof leaks again. Get two quotes.
- Tomatoes move to the south beds this year.
- We agreed to share one compost delivery.

## To do

- [ ] Order seed potatoes
- [ ] Ask the library about a room for the seed swap
- [x] Return the wheelbarrow
";

pub(crate) const PACKING_LIST: &str = "\
Packing list for Lisbon

passport
plug adapter
rain jacket
shoes that can take the hills
headphones and charger

Before leaving: water the plants, take the bins out
";

pub(crate) const SETTINGS: &str = r#"{
  "theme": "dusk",
  "editor": {"fontSize": 14, "tabWidth": 4, "wordWrap": true},
  "autosave": {"enabled": true, "delayMs": 800},
  "plugins": ["spellcheck", "outline"]
}
"#;

pub(crate) fn invitation() -> Vec<u8> {
    let event = "\
BEGIN:VCALENDAR
VERSION:2.0
PRODID:-//Willow Dental//Appointments//EN
METHOD:PUBLISH
BEGIN:VEVENT
UID:58213@willow-dental.example
DTSTAMP:20261102T091500Z
DTSTART:20261208T143000Z
DTEND:20261208T151500Z
SUMMARY:Dental check-up and cleaning
LOCATION:Willow Dental\\, 5 Linden Court\\, Fairhaven
DESCRIPTION:Please arrive ten minutes early.
END:VEVENT
END:VCALENDAR
";
    event.replace('\n', "\r\n").into()
}
