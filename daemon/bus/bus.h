/* D-Bus in and out. It turns calls into calls on the other parts, and their events into signals. */
#pragma once

#include "bus/parts.h"

#define OXO_BUS_NAME "org.oxod.Oxo1"

typedef struct OxoBus OxoBus;

/* Exports the objects. Owning the name is the caller's job. */
OxoBus *oxo_bus_new(GDBusConnection *connection, const OxoParts *parts, GError **error);

/* Stopping has three steps, in this order. */

/* Takes no more calls, and fails those that are waiting. */
void oxo_bus_close(OxoBus *bus);

/* Lets go of the parts. The main context must never run again. */
void oxo_bus_detach(OxoBus *bus);

/* Unregisters the objects. Give up the name first, so that a late call is told by the bus that the
 * daemon has gone, and not by GDBus that there is no such method. */
void oxo_bus_free(OxoBus *bus);
