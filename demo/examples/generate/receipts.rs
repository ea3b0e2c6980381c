//! Proof of payment, in the forms that it arrives in.

use crate::camera;
use crate::letter::Letter;
use crate::page::{Font, INK, Page};

const COLUMNS: usize = 32;

/// A till's paper. A line with `|` is pushed to both edges, `-` is a rule, and the rest are centred.
fn till_slip(shop: &str, lines: &str) -> Page {
    let (width, leading) = (226.0, 14.0);
    let bottom = 66.0 + lines.lines().count() as f32 * leading;
    let mut page = Page::new(width, bottom + 56.0);
    let left = (width - Font::MonoBold.width(shop) * 19.0) / 2.0;
    page.text([left, 44.0], Font::MonoBold, 19.0, INK, shop);
    for (row, line) in lines.lines().enumerate() {
        let text = match line.split_once('|') {
            Some((item, price)) => format!("{item}{price:>0$}", COLUMNS - item.len()),
            None if line == "-" => line.repeat(COLUMNS),
            None => format!("{line:^COLUMNS$}"),
        };
        let font = if line.starts_with("TOTAL") {
            Font::MonoBold
        } else {
            Font::Mono
        };
        page.text([17.0, 66.0 + row as f32 * leading], font, 10.0, INK, &text);
    }
    page.barcode([38.0, bottom, 150.0, 28.0]);
    page
}

pub(crate) fn groceries_photo() -> Vec<u8> {
    let lines = "\
218 Alder Street, Fairhaven
Tel 555-0142

2026-10-11|17:42
Receipt 4471-0932|Till 3
-
Sourdough loaf|5.40
Oat milk 1L|3.29
Free-range eggs 12|4.85
Bananas 1.2 kg|2.14
Cherry tomatoes|3.60
Olive oil 500ml|9.75
Coffee beans 250g|8.90
Dark chocolate|2.95
-
Subtotal|40.88
Tax|2.04
TOTAL|$42.92
-
Paid VISA ****4417|42.92
Approved

Thank you for shopping with us";
    let picture = camera::on_a_table(till_slip("JUNIPER MARKET", lines));
    camera::photo(&picture, "Halcyon Phone 8", "2026:10:11 18:20:37")
}

pub(crate) fn hardware_scan() -> Vec<u8> {
    let lines = "\
40 Foundry Road, Fairhaven
Tel 555-0177

SALES RECEIPT
Date: Mar 14, 2026|10:08
Receipt no. 208815
-
Cordless drill 18V|89.00
Drill bit set|14.50
Wood screws 200|6.25
Wall paint 2.5L|27.90
Paint roller|7.35
-
Subtotal|145.00
Sales tax 8%|11.60
TOTAL|$156.60
-
Cash|160.00
Change|3.40

Keep this receipt for returns";
    camera::through_a_scanner(till_slip("ANVIL HARDWARE", lines))
}

pub(crate) fn headphones() -> Vec<u8> {
    Letter::new("Kestrel Audio", "9 Signal Yard, Fairhaven · help@kestrel-audio.example", 0xb4432f)
        .title("Receipt")
        .facts(&[("Receipt number", "KA-730194"), ("Date paid", "November 28, 2025"), ("Payment method", "Visa ending 4417")])
        .table(&["Item|Qty|Amount", "Hush 700 noise-cancelling headphones|1|$179.00", "Hard travel case|1|$21.00"])
        .totals(&[("Subtotal", "$200.00"), ("Sales tax 8%", "$16.00"), ("Total paid", "$216.00")])
        .text("Thank you for your order. Your payment was received in full.\nUnused items can be returned within 30 days.")
        .pdf()
}

pub(crate) fn bookshop() -> Vec<u8> {
    r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Your receipt from Paper Heron Books</title>
<style>body { font: 16px Georgia, serif; max-width: 32em; margin: 3em auto } table { width: 100% } td + td { text-align: right }</style>
<h1>Paper Heron Books</h1>
<h2>Receipt</h2>
<p>Order number: PH-55208<br>Date paid: June 9, 2026</p>
<table>
<tr><td>A Field Guide to Coastal Birds</td><td>$24.00</td></tr>
<tr><td>Portuguese in Ten Minutes a Day</td><td>$16.50</td></tr>
<tr><td>Shipping</td><td>$4.00</td></tr>
<tr><td><b>Total paid</b></td><td><b>$44.50</b></td></tr>
</table>
<p>Paid with Visa ending 4417. Thank you for supporting a small bookshop.</p>
</html>
"#
    .into()
}
