//! Bookings.

use crate::letter::Letter;
use crate::{archives, graphics};

pub(crate) fn flight() -> Vec<u8> {
    Letter::new("Petrel Air", "petrel-air.example", 0x0b6fa4)
        .title("Flight booking confirmation")
        .facts(&[("Booking reference", "QX7R2M"), ("Booked on", "July 21, 2026"), ("Passengers", "1 adult, economy")])
        .heading("Boston (BOS) to Lisbon (LIS)")
        .facts(&[
            ("Flight", "PT 218"),
            ("Departure", "November 5, 2026 at 19:40, Terminal E"),
            ("Arrival", "November 6, 2026 at 07:05, Terminal 1"),
            ("Seat", "23A, window"),
            ("Baggage", "1 checked bag, up to 23 kg"),
        ])
        .totals(&[("Fare", "$412.00"), ("Taxes and fees", "$96.40"), ("Total", "$508.40")])
        .text("This is your e-ticket. Online check-in opens 24 hours before departure, and the gate closes 20 minutes before it. Bring your passport.")
        .barcode()
        .pdf()
}

pub(crate) fn hotel() -> Vec<u8> {
    Letter::new("Hotel Azulejo Verde", "Travessa das Gaivotas 14, Lisbon · stay@azulejo-verde.example", 0x1b7f79)
        .title("Your reservation is confirmed")
        .facts(&[
            ("Confirmation number", "AV-604418"),
            ("Check-in", "November 6, 2026, from 15:00"),
            ("Check-out", "November 10, 2026, by 11:00"),
            ("Guests", "1 adult"),
        ])
        .table(&["Room|Nights|Price", "Double room with river view, breakfast included|4|€472.00", "City tax|4|€16.00"])
        .totals(&[("Total", "€488.00")])
        .text("You pay at the hotel. Cancellation is free until two days before arrival.\nReception is open all night, and can keep your luggage if you arrive early.")
        .pdf()
}

pub(crate) fn train_mail() -> Vec<u8> {
    let mail = "\
From: Lowland Rail <tickets@lowland-rail.example>
To: you@mail.example
Subject: Your train booking to Pinecrest
Date: Mon, 04 May 2026 08:15:22 +0000
Message-ID: <lr-93k4tw@lowland-rail.example>
MIME-Version: 1.0
Content-Type: text/plain; charset=utf-8

Your booking is confirmed.

Booking reference: LR-93K4TW
Travel date: May 22, 2026
Departs: 08:12 Fairhaven Central, platform 4
Arrives: 11:47 Pinecrest
Coach C, seat 41

Total: $64.00

Show this ticket on the train. It is valid only for the departure above.

Lowland Rail
";
    mail.replace('\n', "\r\n").into()
}

/// Unsigned, since a signature needs a certificate from Apple.
pub(crate) fn ferry_pass() -> Vec<u8> {
    let pass = r#"{
  "formatVersion": 1,
  "passTypeIdentifier": "pass.example.tern-ferries",
  "teamIdentifier": "EXAMPLE000",
  "serialNumber": "TF-20417",
  "organizationName": "Tern Ferries",
  "description": "Ferry boarding pass",
  "relevantDate": "2025-08-15T09:30:00-04:00",
  "boardingPass": {
    "transitType": "PKTransitTypeBoat",
    "primaryFields": [
      {"key": "from", "label": "From", "value": "Fairhaven"},
      {"key": "to", "label": "To", "value": "Gull Island"}
    ],
    "auxiliaryFields": [
      {"key": "departure", "label": "Departure", "value": "August 15, 2025 09:30"},
      {"key": "reference", "label": "Booking reference", "value": "TF-20417"}
    ]
  }
}
"#;
    let icon = graphics::ferry_icon();
    let [pass_hash, icon_hash] =
        [pass.as_bytes(), &icon].map(|bytes| sha1_smol::Sha1::from(bytes).digest());
    let manifest = format!(r#"{{"pass.json": "{pass_hash}", "icon.png": "{icon_hash}"}}"#);
    archives::zip([
        ("pass.json", pass.as_bytes()),
        ("icon.png", &icon),
        ("manifest.json", manifest.as_bytes()),
    ])
}
