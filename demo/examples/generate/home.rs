//! The papers that come with appliances.

use crate::letter::Letter;
use crate::page;

pub(crate) fn espresso_manual() -> Vec<u8> {
    let sheet = || Letter::new("Cremona Nova", "Espresso machine EM-200", 0x5c3d2e);
    let first = sheet()
        .title("EM-200 Espresso Machine User Manual")
        .heading("1. Safety instructions")
        .text("Read these instructions before you use the machine, and keep them.\nWARNING: the steam wand and the brew head get hot. Never put the machine in water. Unplug it before cleaning.")
        .heading("2. Before first use")
        .text("1. Rinse the water tank and fill it to the MAX line.\n2. Press the power button and wait until the light stops flashing.\n3. Run two cups of water through the empty filter.")
        .heading("3. Making espresso")
        .text("1. Put 18 g of finely ground coffee in the filter and press it level.\n2. Lock the handle into the brew head.\n3. Press the cup button. A good shot takes 25 to 30 seconds.")
        .heading("4. Frothing milk")
        .text("Hold the tip of the wand just under the surface of cold milk and open the steam dial. Wipe the wand straight afterwards.");
    let second = sheet()
        .heading("5. Descaling")
        .text("Descale when the orange light stays on, or about every three months.\n1. Dissolve 25 g of citric acid in a full tank.\n2. Hold the cup button for five seconds to start the programme.\n3. Rinse with two tanks of fresh water.")
        .heading("6. Troubleshooting")
        .facts(&[
            ("No coffee comes out", "Fill the tank, or grind more coarsely."),
            ("The handle drips", "Clean the rim of the filter and the rubber seal."),
            ("Both lights flash", "The machine is too hot. Switch it off for 20 minutes."),
        ])
        .heading("7. Specifications")
        .facts(&[("Power", "1350 W"), ("Pump pressure", "15 bar"), ("Water tank", "1.4 litres")]);
    page::pdf([first.into_page(), second.into_page()])
}

pub(crate) fn washer_warranty() -> Vec<u8> {
    Letter::new("Northfold Appliances", "300 Millrace Avenue, Fairhaven · 555-0163", 0x4b4e8f)
        .title("Warranty certificate")
        .facts(&[
            ("Product", "Washing machine AquaSpin 8"),
            ("Serial number", "NF8-2204-77915"),
            ("Date of purchase", "February 8, 2025"),
            ("Warranty period", "Three years, until February 8, 2028"),
        ])
        .heading("What is covered")
        .text("We repair or replace, free of charge, any part that fails through a defect in materials or workmanship during the warranty period.")
        .heading("What is not covered")
        .text("Damage from frost, transport, limescale or commercial use, and repairs by anyone we have not approved.")
        .heading("How to make a claim")
        .text("Call us with the serial number, and have this certificate and your proof of purchase ready. This warranty adds to your legal rights.")
        .pdf()
}
