#!/usr/bin/perl
# Reports that Debian's kernels do not make, as a stand-in for QEMU prints them. faults.t has real ones.
use v5.36;

use FindBin;
use lib "$FindBin::Bin/../lib";
use GuestKernel qw(need_guest);
use RdmaSpec    qw(:all);
use Test::More;

need_guest();
chmod 0755, write_file('bin/qemu-system-x86_64', "#!/bin/sh\nexec cat console\n");
local $ENV{PATH} = scratch('bin') . ":$ENV{PATH}";

sub account ($console) {
    write_file('console', $console =~ s/^/[   12.345678][  T105] /mgr =~ s/\n/\r\n/gr);
    my $said = command(built('libexec/rdmaspec-guest'), 'true')->{stderr};
    return $said =~ s/.*^rdmaspec-guest: the guest did not boot: QEMU ended[:;] //msr;
}

my $earlier = <<'END';
WARNING: CPU: 0 PID: 9 at lib/old.c:1 harmless+0x1/0x2
Call Trace:
 harmless+0x1/0x2
---[ end trace 0000000000000000 ]---
END

is account($earlier . <<'END'), <<'END', 'a failed check comes before the oops that it causes';
list_del corruption. prev->next should be ffff1, but was ffff2
------------[ cut here ]------------
kernel BUG at lib/list_debug.c:62!
invalid opcode: 0000 [#1] PREEMPT SMP
Modules linked in: siw
RIP: 0010:__list_del_entry_valid+0x10/0x20
RAX: 0000000000000001 RBX: ffff8881028b76c0
Call Trace:
 <TASK>
 ? leftover+0x1/0x2
 siw_free_qp+0x3/0x4 [siw]
RIP: 0033:0x7f00
 </TASK>
RIP: 0010:__list_del_entry_valid+0x10/0x20
Kernel panic - not syncing: Fatal exception
END
list_del corruption. prev->next should be ffff1, but was ffff2
  RIP: 0010:__list_del_entry_valid+0x10/0x20
  siw_free_qp+0x3/0x4 [siw]
END

is account($earlier . <<"END"), <<'END', 'a long report that panic_on_warn ends keeps its beginning';
BUG: KASAN: slab-use-after-free in rxe_poll+0x1/0x2
Call Trace:
 <TASK>
 rxe_poll+0x1/0x2
 </TASK>
@{[ " ffff888100000000: fb fb fb fb fb fb fb fb\n" x 1000 ]}
Kernel panic - not syncing: KASAN: panic_on_warn set ...
 panic+0x1/0x2
END
BUG: KASAN: slab-use-after-free in rxe_poll+0x1/0x2
  rxe_poll+0x1/0x2
END

is account($earlier . <<'END'), <<'END', 'where the unwinder only guesses, its guesses are the stack';
Kernel panic - not syncing: stack is corrupted
Call Trace:
 ? guess+0x1/0x2
END
Kernel panic - not syncing: stack is corrupted
  ? guess+0x1/0x2
END

like account("init: no such library\nKernel panic - not syncing: Attempted to kill init!\n panic+0x1/0x2\n"),
  qr/\Aits console:\n.*no such library\n.*kill init!\n\z/, 'a first process that exits is quoted itself';
like account(join '', map { "line $_\n" } 1 .. 100), qr/\Aits console:\n.* line 61\n(?:.*\n){39}\z/,
  'with no report, the last lines are';

done_testing;
