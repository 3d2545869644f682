package Chromium;

# Opening a page in headless Chromium. $CHROMIUM names another program.

use v5.36;

use Exporter qw(import);
use RdmaSpec qw(command scratch);

our @EXPORT_OK = qw(open_page);

# Gives the run, whose output is the page once its scripts have finished.
sub open_page ($path) {
    return command(
        qw(timeout 120), $ENV{CHROMIUM} // 'chromium',
        qw(--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom),
        qw(--disable-background-networking --disable-component-update --virtual-time-budget=5000),
        '--user-data-dir=' . scratch('profile'), $> == 0 ? '--no-sandbox' : (), "file://$path"
    );
}

1;
