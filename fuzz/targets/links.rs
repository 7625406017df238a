//! Any link is read or refused, and what is written of it can be read again.
#![no_main]

use logpane_web::app::address::Address;

libfuzzer_sys::fuzz_target!(|fragment: &str| {
    if let Ok(address) = Address::read(fragment) {
        assert_eq!(Address::read(&address.write()).unwrap().logs, address.logs);
    }
});
