import "./app/wearer-app";
import { followTheme } from "../theme";
import { roster, warmUp } from "../wearer";
import { placeOf } from "./app/address";
import { startNavigating } from "./app/navigation";
import { keepTypedTask } from "./app/typed-task";
import { chosenBrain, meetCompanion } from "./models/brain";
import { finishSignIn } from "./models/openrouter";
import { trySignIn } from "./models/sign-in";
import { keepForOffline } from "./offline/keep";
import { changeRoster, mounted } from "./roster/mounted";

const place = placeOf(location);
// A recording is fetched first, and starts Python itself.
if (!(place.view === "find" && place.plays)) warmUp(chosenBrain());
trySignIn(finishSignIn());
meetCompanion();
followTheme();
startNavigating();
keepTypedTask();
keepForOffline();
changeRoster().then(() => (mounted.entries.length ? changeRoster(roster) : undefined));
